// Tells a livelock from a cycle that has a way out.
//
// When all threads wait, each could repeat its last period for ever. That is no livelock if a
// waiter could instead choose otherwise, or read what another's period writes and then takes back,
// and so get to the end of the program. One run cannot tell. So the search notes each such doubtful
// hang, and each such step that a run which ended has taken. A hang of which no step was ever taken
// is confirmed when the search is over, and reported by the next one.
//
// A step excuses a hang only if it was taken from the same state: after the same causal history,
// and with each later read of its thread finding what the hang has to offer. If a step only looks
// the same, the hang is neither excused nor confirmed, and the verdict is incomplete.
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
// Whether some doubtful hang has no certain way out.
[[nodiscard]] bool hasOpenHang();

}  // namespace heddle::runtime
