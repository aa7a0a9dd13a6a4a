// Ends waiting loops. An iteration that changes nothing can be left out of any execution that gets
// past the loop, so the thread stops there and the search tries the iteration's other outcomes.
#pragma once

#include "runtime/core/machine.hpp"

namespace heddle::runtime {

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

// A retracted iteration still moves the counters that only choose how long to sleep, so a replay
// without it may find another time. Returns false if retraction was off already.
[[nodiscard]] bool stopRetracting();

// If a read was retracted, makes its second attempt wait for another value.
void guardAgainstIdling(Action& action);

// The earlier event that stands for this action of a back-off loop, or null once the loop moves on.
[[nodiscard]] const Event* tryRepeat(const Action& action);

}  // namespace heddle::runtime
