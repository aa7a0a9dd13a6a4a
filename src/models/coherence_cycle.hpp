// Whether program order, reads-from and coherence order together have a cycle.
#pragma once

#include "graph/graph.hpp"

namespace heddle {

// Only RC11 and RA allow one. Where they do, Graph's order on symmetric threads may leave out
// executions.
[[nodiscard]] bool hasCoherenceCycle(const Graph& graph);

}  // namespace heddle
