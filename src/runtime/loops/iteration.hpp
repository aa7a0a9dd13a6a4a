// Judges what the running thread did since an earlier head of a loop, from its write log and
// events.
//
// The thread's state is its registers, which the passes compare, and all that it has done to
// memory. So each place is judged by the sum of what this thread added to it. Blocks and locals
// that have come and gone do not count, and neither do their addresses.
#pragma once

#include "runtime/core/actions.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/os/clock.hpp"

namespace heddle::runtime {

struct Iteration {
  bool changes = false;
  bool isIrreversible = false;  // no later iteration can take the change back
  // A hash of a reversible change. Those of iterations that undo each other add up to 0.
  std::uint32_t effect = 0;

  bool writes = false;         // it has a write event
  bool publishes = false;      // it stores to an atomic, or gives one another value
  bool drifts = false;         // it leaves an atomic changed, and has not looked at it
  bool hasTransients = false;  // plain memory may look different at two of its releases
  bool locks = false;
  bool chooses = false;  // it has a choice or a spurious failure
  bool fences = false;
  bool readsClock = false;
  Nanoseconds sleep = 0;
  // A lock that it gave up and took again. Others may have acted in the gap.
  LocationId gap = kNoLocation;

  [[nodiscard]] bool onlyReads() const { return !writes && !chooses; }
};

// The machine stack below `loopFrame` is dead.
[[nodiscard]] Iteration judgeIteration(Mark start, Address loopFrame);

// Whether the access is to a word that may hold any value, and not to a lock or a queue.
[[nodiscard]] inline bool isOfValue(const Event& access) {
  const Operation operation = operationOf(access.action);
  return isProgramAccess(operation) || operation == Operation::Park ||
         operation == Operation::Unpark;
}

[[nodiscard]] inline bool takesLock(const Action& action) {
  const Operation operation = operationOf(action);
  return operation == Operation::Lock || operation == Operation::ReadLock ||
         operation == Operation::SemaphoreWait;
}

[[nodiscard]] inline bool writesBack(const Event& event) {
  return event.updates() && event.value == machine.graph().valueRead(event);
}

}  // namespace heddle::runtime
