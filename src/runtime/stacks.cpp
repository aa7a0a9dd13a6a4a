#include "runtime/stacks.hpp"

#include <fmt/core.h>
#include <unwind.h>

#include "runtime/faults.hpp"
#include "runtime/libs/thread_traits.hpp"
#include "runtime/memory.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint64_t kGrowthUnit = 32 << 10;
// A return address, a frame pointer and one aligned slot: what an unoptimised call takes at least.
constexpr std::uint64_t kSmallestFrame = 32;

#if defined(__x86_64__)
constexpr int kFramePointer = 6;
#else
constexpr int kFramePointer = 29;
#endif

// The frame of the innermost call of the program's, or 0. Libraries keep no frame pointers, so this
// takes the unwinder, which is too slow for the whole stack.
Address findProgramFrame() {
  Address frame = 0;
  const auto visit = [](_Unwind_Context* context, void* found) {
    if (!isInImage(_Unwind_GetIP(context))) return _URC_NO_REASON;
    const Address pointer = _Unwind_GetGR(context, kFramePointer);
    if (pointer < machine.self->stackFloor || pointer >= machine.self->stackTop) {
      return _URC_NO_REASON;
    }
    *static_cast<Address*>(found) = pointer;
    return _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &frame);
  return frame;
}

std::uint64_t estimateUse(Address frame) {
  const Thread& self = *machine.self;
  std::uint64_t use = 0;
  for (const std::uint32_t index : self.liveLocals) {
    if (!isDead(self.locals.blocks[index])) use += self.locals.blocks[index].size;
  }
  while (frame != 0 && frame % sizeof(Address) == 0) {
    const Address caller = *pointerTo<Address>(frame);
    if (caller <= frame || caller >= self.stackTop) break;
    use += std::min(caller - frame, kSmallestFrame);
    frame = caller;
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
  checkFits(estimateUse(findProgramFrame()));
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
  const std::uint64_t use = estimateUse(frame) + std::min(newLocal, kCheckedSize);
  // Near the limit, estimates are still spaced so that their cost is in proportion to the locals.
  self.stackCredit = self.stackTop - frame + std::max(checkFits(use), use / 64);
}

}  // namespace heddle::runtime
