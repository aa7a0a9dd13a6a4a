// Ends a loop when its thread's state repeats, after any number of rounds.
//
// Each back edge gives a fingerprint of the state: a hash of the registers that decide something,
// which the passes make, and one of the thread's net effect on memory. A match with an earlier head
// is then checked against the write log; see iteration.hpp. The latest few heads are kept, and one
// more as in Brent's cycle detection (BIT 20, 1980), so a period of any length is found.
//
// All of this depends only on what the thread itself has read. That is what lets the graph search
// treat a stopped thread as one whose assumption has failed. periods.hpp says when it may stop, and
// counters.hpp how a count is kept from making every state a new one.
#pragma once

namespace heddle::runtime {

// A retracted iteration still moves the counters that only choose how long to sleep, so a replay
// without it may find another time. Returns false if retraction was off already.
[[nodiscard]] bool stopRetracting();

}  // namespace heddle::runtime
