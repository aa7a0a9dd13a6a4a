// Lets a loop's counter pass many rounds at once.
//
// The thresholds that the passes list cut a counter's values into *zones*. All decisions come out
// the same within a zone, so a counter that can never leave its zone is no part of the state.
//
// Otherwise it may become *elastic*. That takes a round which only steps the counter, and which
// could be made again and again with the same outcome. Any execution can have more copies of that
// round put in, so from then on the counter stands for every further value in its zone. At each
// back edge the search chooses whether it has reached the next zone. A loop of 20 million spins
// thus takes a few rounds, and every execution is still one that the program has.
#pragma once

#include <optional>

#include "runtime/core/abi.hpp"
#include "runtime/loops/iteration.hpp"

namespace heddle::runtime {

// What matters of a value. Values with the same name lead to the same decisions from here on.
[[nodiscard]] std::uint64_t nameOf(const abi::Counter& counter, std::uint64_t value);

// How many steps it takes from this value to leave its zone.
[[nodiscard]] std::uint64_t stepsToNextZone(const abi::Counter& counter, std::uint64_t value);

// Whether the round has at most taken one step, within a zone.
[[nodiscard]] bool staysInZone(const abi::Counter& counter);

// Whether any number of copies could follow the running thread's latest round, which changed
// nothing. `previous` is the start of the round before it, if that changed nothing either.
[[nodiscard]] bool isRepeatable(const Iteration& round, Step start, std::optional<Step> previous);

}  // namespace heddle::runtime
