// Runs the program's threads on fibers, in the order that the Execution asks for.
#pragma once

#include "runtime/core/fibers.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/core/stacks.hpp"
#include "runtime/core/tracing.hpp"

namespace heddle::runtime {

// For the checker. Each returns when no thread can go on, or one has ended the run.
void runStartUp(void* (*routine)(void*), void* argument, Address function);
void runThreads();
// After a search that start-up asked for itself, with the machine put back to where it asked.
void resumeStartUp();

// The rest is for the running thread.

// Ends start-up: hands over to the checker, which takes the first snapshot. Every run then
// continues from that snapshot, so this returns once in each.
void leaveStartUp();
// Lets other threads run, until this one is chosen again.
void pause();
[[noreturn]] void stopThread(Stop reason);
[[noreturn]] void endThread();

// The running thread's events from `idleFrom` changed nothing, and those from `judgeFrom` are the
// iteration that it would repeat.
[[noreturn]] void stopSpinning(Step idleFrom, Step judgeFrom);

// At the end of a run.
inline bool isPartOfWaiting(const Event& event) {
  const Thread& thread = machine.thread(event.thread);
  return thread.stop == Stop::Spinning && event.step >= thread.idleFrom;
}

// Abandons the run if the running thread, which is about to stop, could never be revisited.
void pruneIfStuck();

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
// The same, of any run. Its heap may hold blocks from an earlier search.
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
  if (!event.maximal) machine.observers.staleEventMade();
  if (machine.tracing) [[unlikely]]
    traceEvent(event, address);
  if (indexOf(stamp) >= machine.settings.search.maxEvents) [[unlikely]]
    machine.observers.eventLimitPassed();
}

}  // namespace heddle::runtime
