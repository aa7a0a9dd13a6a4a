// A period that takes a lock and gives it back is not noticed by those who wait for the lock. But a
// try, a timed wait or a look at a semaphore's count may find it taken.
//
// So the search remembers the locks that periods take, and watches all runs for such a try by
// another thread. The try need not fail: the period that would make it fail may have been left out.
#pragma once

#include "runtime/loops/iteration.hpp"

namespace heddle::runtime {

// Whether the action reads a lock without waiting for it.
[[nodiscard]] inline bool isTry(const Action& action) {
  return takesLock(action) && action.guard == Test::Always;
}

// Whether the running thread's events from `from` take a lock that another thread tries. Starts the
// search again if one of those locks is not watched yet.
[[nodiscard]] bool takesTriedLock(Step from);

// At the end of a run. Returns whether the search must start again.
[[nodiscard]] bool learnFromTries();

}  // namespace heddle::runtime
