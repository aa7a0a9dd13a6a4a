// Runs the program's threads on fibers, in the order that the Execution asks for.
#pragma once

#include "runtime/core/machine.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/memory/stacks.hpp"

namespace heddle::runtime {

// For the checker. Each returns when no thread can go on, or one has ended the run.
void runStartUp(void* (*routine)(void*), Address function);
void runThreads();
// After a search that start-up asked for itself, with the machine put back to where it asked.
void resumeStartUp();

// The rest is for the running thread.

// Hands over to the checker, which takes the baseline. Returns once in each run.
void leaveStartUp();
// Lets other threads run, until this one is chosen again.
void pause();
[[noreturn]] void leaveRun();
[[noreturn]] void stopThread(Stop reason);
[[noreturn]] void endThread();

// An action without a location.
const Event& perform(const Action& action);
// Each number below `count`, in some execution.
[[nodiscard]] std::uint32_t choose(std::uint32_t count);

// The thread that the next spawn will start.
[[nodiscard]] Thread& nextChild();
Thread& spawnThread(void* (*routine)(void*), void* argument, bool ignoresArgument = false);
void joinThread(Thread& thread);
// The thread of this run that has this slot, or null.
[[nodiscard]] Thread* threadInSlot(std::uint32_t slot);
// The same, of any run. Its heap may hold blocks from an earlier search; see
// modes/loom/carried.hpp.
[[nodiscard]] Thread* ownerOfSlot(std::uint32_t slot);

inline void beforeEvent(Address address, const Action& action) {
  const Address needed = addressOf(__builtin_frame_address(0)) - kStackReserve;
  if (needed < machine.self->stackFloor) [[unlikely]]
    growStack(needed);
  if (machine.tracing) [[unlikely]]
    traceAttempt(address, action.size);
}

inline void setSteps(Step steps, Stamp latest) {
  machine.step = steps;
  machine.clock = machine.graph().happensBefore(latest);
  __heddle_state.mark = std::bit_cast<std::uint64_t>(Mark{currentMark().entries, steps});
}

inline void afterEvent(const Event& event, Address address) {
  const Stamp stamp = machine.graph().stampOf(event);
  setSteps(event.step + 1, stamp);
  machine.self->touchedMemory = false;
  if (machine.tracing) [[unlikely]]
    traceEvent(event, address);
  if (indexOf(stamp) >= machine.settings.search.maxEvents) [[unlikely]]
    onEventLimit();
}

}  // namespace heddle::runtime
