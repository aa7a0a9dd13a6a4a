// Finds a data race in an execution of a litmus test.
#pragma once

#include <optional>

#include "graph/graph.hpp"

namespace heddle::litmus {

// Two accesses of one location, one plain and one a write, with neither happening before the other.
struct Race {
  const Event* earlier;
  const Event* later;
};

[[nodiscard]] std::optional<Race> findRace(const Graph& graph);

}  // namespace heddle::litmus
