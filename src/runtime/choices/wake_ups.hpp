// Spurious wake-ups of condition variables, futexes and `park`.
//
// Each wait is a choice. In its second branch the thread joins no queue and returns at once; a
// condition variable's mutex is taken again at any later time, as any lock is. That covers a
// wake-up at any moment, since nobody can tell whether such a thread had been in the queue.
//
// Most of those branches are cut after a few instructions:
//
// - An idle iteration that began without the mutex can be left out of any execution.
// - *Late arrival.* In `lock; while (!ready) wait;`, to wake spuriously at some moment is the same
//   as to take the lock only then. That needs an idle iteration, and no other thread may touch what
//   the waiter accessed between its lock and the loop. The first branch watches for such a conflict
//   while the thread sleeps. It starts the search again, and that call stack gets no such cut.
// - A waiter that a signal would have woken meanwhile, or that only comes back to the same wait,
//   repeats what the first branch does.
#pragma once

#include "runtime/core/machine.hpp"

namespace heddle::runtime {

// Whether the wait on `object` that the running thread is about to begin ends for no reason.
[[nodiscard]] bool wakesSpuriously(const void* object, bool releasesLock);

// On the back edge of an iteration that had a spurious wake-up and changed no register. Returns if
// the thread is to go on. `gap` is the lock that it gave up and took again, if any.
void judgeSpuriousIteration(Mark start, LocationId gap);

// At the end of a run. Returns whether the search must start again.
[[nodiscard]] bool learnFromSleepers();

void attachWakeUps(Observers& observers);

}  // namespace heddle::runtime
