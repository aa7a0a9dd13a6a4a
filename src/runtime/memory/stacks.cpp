#include "runtime/memory/stacks.hpp"

#include <fmt/core.h>

#include <array>

#include "runtime/core/faults.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/shims/pthreads/thread_traits.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint64_t kGrowthUnit = 32 << 10;
// A return address, a frame pointer and one aligned slot: what an unoptimised call takes at least.
constexpr std::uint64_t kSmallestFrame = 32;
constexpr std::uint64_t kFrameAlignment = 16;

// Libraries keep no frame pointers, and a signal handler cannot use the unwinder, which it may have
// interrupted. So wherever the chain of frames is broken, this searches for its next link.
std::uint64_t estimateUse() {
  const Thread& self = *machine.self;
  std::uint64_t use = 0;
  for (const std::uint32_t index : self.liveLocals) {
    if (!isDead(self.locals.blocks[index])) use += self.locals.blocks[index].size;
  }
  Address frame = addressOf(__builtin_frame_address(0));
  if (frame < self.stackFloor || frame >= self.stackTop) frame = self.stackFloor;  // in the handler
  while (frame + kFrameAlignment <= self.stackTop) {
    const auto [caller, returnAddress] = *pointerTo<std::array<Address, 2>>(frame);
    const bool isCall = caller > frame && caller < self.stackTop && caller % kFrameAlignment == 0 &&
                        isInImage(returnAddress);
    if (isCall) use += std::min(caller - frame, kSmallestFrame);
    frame = isCall ? caller : frame + kFrameAlignment;
  }
  return use;
}

// Returns the room that is left.
std::uint64_t checkFits(std::uint64_t use) {
  const std::uint64_t size = traitsOf(*machine.self).stackSize;
  if (use <= size) return size - use;
  if (isAllowed(Allowance::StackSize)) return kStackSize;
  // It may be waiting by recursion, for a thread that the search has not let run yet.
  constexpr Step kManyEvents = 10'000;
  if (machine.step > kManyEvents && machine.threads.size() > 1) {
    fail(Verdict::Incomplete,
         "this recursion filled the stack; if it waits for another thread, make it a loop");
  }
  fail(
      Verdict::Crash,
      fmt::format("stack overflow: the thread's stack has {} KiB (if an optimised build needs less "
                  "or gets more, --allow stack-size)",
                  size >> 10));
}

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
  checkFits(estimateUse());
  const std::uint64_t depth = self.stackTop - address;
  if (depth > kStackSize) {
    fail(Verdict::Incomplete,
         fmt::format("a thread's calls need more than {} MiB when checked", kStackSize >> 20));
  }
  mapDownTo(self, address - depth / 8);
}

void checkStackUse(std::uint64_t newLocal) {
  Thread& self = *machine.self;
  const Address frame = addressOf(__builtin_frame_address(0));
  const std::uint64_t use = estimateUse() + std::min(newLocal, kCheckedSize);
  // Near the limit, estimates are still spaced so that their cost is in proportion to the locals.
  self.stackCredit = self.stackTop - frame + std::max(checkFits(use), use / 64);
}

}  // namespace heddle::runtime
