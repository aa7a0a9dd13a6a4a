// Ends waiting loops. An iteration that changes nothing can be left out of any execution that gets
// past the loop, so the thread stops there and the search tries the iteration's other outcomes.
#pragma once

#include "runtime/core/scheduler.hpp"

namespace heddle::runtime {

// A retracted iteration still moves the counters that only choose how long to sleep, so a replay
// without it may find another time. Returns false if retraction was off already.
[[nodiscard]] bool stopRetracting();

void attachLoops(Observers& observers);

}  // namespace heddle::runtime
