// Tells a livelock from a cycle that has a way out.
//
// When all threads wait, each could repeat its last period for ever. That is no livelock if a
// waiter could instead choose otherwise, or read what another's period writes and then takes back,
// and so get to the end of the program. One run cannot tell. So the search notes each such doubtful
// hang, and each such step that a run which ended has taken. A hang of which no step was ever taken
// is confirmed when the search is over, and reported by the next one.
//
// A step is known by its thread, its position, and the values that it and the next read get. A hang
// would be missed if a step that agrees in all of those led out of a different state.
#pragma once

#include <optional>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// These two are for the end of a run, after learnFromPeriods.
enum class Hang : std::uint8_t { Certain, Doubtful, Restart };
[[nodiscard]] Hang judgeHang();
void noteWaysOut();

// For the end of a search. Returns whether it must start again.
[[nodiscard]] bool confirmHang();
// Whether some doubtful hang has no known way out.
[[nodiscard]] bool hasOpenHang();

}  // namespace heddle::runtime
