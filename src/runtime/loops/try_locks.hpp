// An iteration that takes a lock and gives it back changes nothing, unless another thread failed
// tries the lock meanwhile with a try, a timed wait or a look at its count. Then the executions in
// which the loop goes on afterwards matter too.
//
// When a run shows that, the search starts again, and loops over that lock stop only after as many
// further idle rounds as one run has had such failed tries.
#pragma once

#include "graph/event.hpp"

namespace heddle::runtime {

// At the end of a run. Returns whether the search must start again.
[[nodiscard]] bool learnFromFailedTries();

[[nodiscard]] bool hasFailedTry(LocationId lock);
[[nodiscard]] int roundsForFailedTries();

}  // namespace heddle::runtime
