// How long another thread must have stalled for a wait to give up.
//
// A wait gives up at once in a run, and the other threads may act later. Take their events that do
// not depend on its giving up: those could all have come first. If they leave every thread ended,
// blocked or asleep until the deadline, and what the waiter saw is still true, nobody stalled.
#pragma once

#include "runtime/time/history.hpp"

namespace heddle::runtime::time {

// A timed call that timed out, or an idle round of a loop that polls a clock.
struct Wait {
  Step from;    // its first event that shows the wait to be in vain
  EntryId end;  // the thread's latest entry by then
  bool polls;
  Step begins = 0;  // these two bound a round
  Step ends = 0;
};

// The running thread's.
void noteTimeout();
void notePoll(Step begins);

[[nodiscard]] std::span<const Wait> waitsOf(ThreadId thread);

// At the end of a run. The waiter went on for `steps` events in all.
[[nodiscard]] std::int64_t stallBehind(ThreadId waiter, Step from, Step steps,
                                       std::int64_t deadline, const Timing& timing);

}  // namespace heddle::runtime::time
