#include "runtime/memory/stack_use.hpp"

#include <fmt/core.h>

#include <array>

#include "runtime/core/faults.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {
namespace {

// A return address, a frame pointer and one aligned slot: what an unoptimised call takes at least.
constexpr std::uint64_t kSmallestFrame = 32;
constexpr std::uint64_t kFrameAlignment = 16;

const PerThread<std::uint64_t> threadLocalBytes;

// Libraries keep no frame pointers, and a signal handler cannot use the unwinder, which it may have
// interrupted. So wherever the chain of frames is broken, this searches for its next link.
std::uint64_t estimateUse() {
  const Thread& self = *machine.self;
  std::uint64_t use = threadLocalBytes.isUsedBy(self.id) ? threadLocalBytes.of(self.id) : 0;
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
  const std::uint64_t size = machine.observers.stackSize().value_or(kStackSize);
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

}  // namespace

void chargeThreadLocal(std::uint64_t size) {
  if (machine.self->parent == kNoThread) return;
  chargeStack(size);
  *threadLocalBytes += size;
}

void checkStackUse(std::uint64_t newLocal) {
  Thread& self = *machine.self;
  const Address frame = addressOf(__builtin_frame_address(0));
  const std::uint64_t use = estimateUse() + std::min(newLocal, kCheckedSize);
  // Near the limit, estimates are still spaced so that their cost is in proportion to the locals.
  self.stackCredit = self.stackTop - frame + std::max(checkFits(use), use / 64);
}

void attachStackUse(Observers& observers) {
  observers.stackGrows.attach([] { checkFits(estimateUse()); });
}

}  // namespace heddle::runtime
