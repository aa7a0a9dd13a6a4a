#include "runtime/core/stacks.hpp"

#include <fmt/core.h>
#include "runtime/core/faults.hpp"

namespace heddle::runtime {

namespace {

constexpr std::uint64_t kGrowthUnit = 32 << 10;

void mapDownTo(Thread& thread, Address address) {
  const Address floor = address & ~(kGrowthUnit - 1);
  mapFixed(floor, thread.stackFloor - floor);
  thread.stackFloor = floor;
}

}  // namespace

void setUpStack(Thread& thread) {
  thread.stackFloor = kStacksBase + (thread.slot + 1) * kStackSlotSize;
  thread.stackTop = thread.stackFloor - colourOf(thread.slot);
  mapDownTo(thread, thread.stackFloor - kStackReserve - kGrowthUnit);
}

bool isBeyondStack(Address address) {
  const Thread& self = *machine.self;
  return address < self.stackFloor && self.stackTop - address < kStackSlotSize - kGrowthUnit;
}

void growStack(Address address) {
  Thread& self = *machine.self;
  machine.observers.stackGrows();
  const std::uint64_t depth = self.stackTop - address;
  if (depth > kStackSize) {
    fail(Verdict::Incomplete,
         fmt::format("a thread's calls need more than {} MiB when checked", kStackSize >> 20));
  }
  mapDownTo(self, address - depth / 8);
}

}  // namespace heddle::runtime
