// Whether program order, reads-from and coherence order together have a cycle.
#pragma once

#include "graph/graph.hpp"

namespace heddle {

// Only RC11 and RA allow such a cycle. If any graph has one, symmetry reduction may have left out
// executions; see graph/graph.hpp.
[[nodiscard]] bool hasCoherenceCycle(const Graph& graph);

}  // namespace heddle
