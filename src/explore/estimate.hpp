// The size of a search, from a small part of it.
//
// The search is a tree with a run at each node. This walks down it a generation at a time, and
// keeps a bounded random sample of each generation. A node that is kept also counts for those that
// were dropped (stochastic enumeration). The result is unbiased, and exact if nothing was dropped.
#pragma once

#include <functional>
#include <span>

#include "explore/explorer.hpp"
#include "explore/subtree.hpp"

namespace heddle {

struct Estimate {
  double executions = 0;
  double blocked = 0;
  bool isExact = false;
  // A sample of where the search branches: the last event of each of these graphs. Each is drawn by
  // picking an execution uniformly, and then one of the branches on the way to it.
  std::vector<Subtree> branches;

  [[nodiscard]] double runs() const { return executions + blocked; }
};

struct EstimateResult {
  std::optional<Estimate> estimate;  // none if the time was too short for even one walk
  bool hasHalted = false;            // at the search's graph, like any run of the search
};

// Uses `search` to run the graphs, which overwrites its state and its pause condition. `seconds` is
// processor time.
[[nodiscard]] EstimateResult estimateSize(Explorer& search, std::span<const Subtree> subtrees,
                                          double seconds, std::uint64_t seed);

}  // namespace heddle
