// Runs one monitor along every path of a graph.
//
// A node keeps only the monitor states that no other covers, as in antichain algorithms (De Wulf,
// Doyen, Henzinger and Raskin, CAV 2006). That rests on the monitor's invariant: a state with more
// bits finds every fault that one with fewer bits finds. A bit that made a fault less likely would
// break it.
#pragma once

#include <optional>

#include "tpl/states/monitor.hpp"
#include "tpl/states/state_graph.hpp"

namespace heddle::tpl {

constexpr std::uint64_t kAnyEffort = UINT64_MAX;

struct PassResult {
  std::optional<Counterexample> counterexample;
  bool isFinished = false;  // with no counterexample

  [[nodiscard]] bool isAnswer() const { return isFinished || counterexample; }
};

// Breadth first, so that a counterexample is short. It gives up after about `mostEffort` edges, and
// adds to `states` the pairs of a node and a monitor's state that it visits. Throws Limit.
[[nodiscard]] PassResult runPass(StateGraph& graph, const Monitor& monitor, Labels& labels,
                                 Limits& limits, std::uint64_t mostEffort, std::uint64_t& states);

}  // namespace heddle::tpl
