// Random executions of a protocol, for searches that are too large to finish.
#pragma once

#include "protocol/machine.hpp"

namespace heddle::protocol {

// Fills the empty graph with a random execution, up to its first error. Every execution has some
// chance of being drawn.
void runAtRandom(Machine& machine, messages::Graph& graph, std::uint64_t seed,
                 std::uint64_t number);

}  // namespace heddle::protocol
