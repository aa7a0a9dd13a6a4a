// Recognises the failures that only say "this does not hang".
//
// A *watchdog* is a timeout, or a check of elapsed time, that needs a stall of 5 s or more and
// whose only effect is a failed assertion or a panic. So the thread that fails is the one that
// waited or checked, and the program's own code has written nothing since but that thread's locals.
//
// A thread that checks how long it took has stalled itself. One that waited may instead have waited
// in vain, which shows only once the others have run as far as they can. Then the failure stands.
#pragma once

#include "runtime/time/history.hpp"

namespace heddle::runtime::time {

// The running thread fails an assertion, or begins to panic. Does not return if it has surely
// stalled.
void noteFailure();

// Whether the running thread's present follows from a failure that may yet prove a watchdog.
[[nodiscard]] bool followsSuspectFailure();
[[nodiscard]] bool hasSuspectFailure();
// At the end of a run that has one. Names a watchdog as an assumption.
[[nodiscard]] bool isOnlyWatchdog(const Timing& timing);

// Whether some run has met a watchdog that checks elapsed time.
[[nodiscard]] bool hasWatchdogs();

}  // namespace heddle::runtime::time
