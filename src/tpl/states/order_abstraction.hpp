// A much smaller abstraction of the merged graph, for a first try at a proof.
//
// Whether a thread has synchronised seldom depends on how far a counter has got. So one *block*
// stands for all nodes whose threads are at the same places and whose locations' values are in the
// same order, and it has all their edges (existential abstraction: Clarke, Grumberg and Long,
// TOPLAS 1994).
//
// Each path of the graph is a path here, without its values, so a clean pass is a proof and an
// alarm means nothing. That needs a monitor that tracks no values, and every link in place before
// the pass.
#pragma once

#include "tpl/states/state_graph.hpp"

namespace heddle::tpl {

class OrderAbstraction final : public StateGraph {
 public:
  // `places` is the number of words that blockOf gets for the threads.
  OrderAbstraction(std::size_t locations, std::size_t places, Labels& labels, Limits& limits);

  [[nodiscard]] std::uint32_t blockOf(std::span<const std::uint8_t> memory,
                                      std::span<const std::uint32_t> places);
  void begin(Label label, std::uint32_t block) { startAt({label, block}); }
  // All links must come before the first pass. `to` may be kNone.
  void link(std::uint32_t from, Label label, std::uint32_t to);

 private:
  void expand(std::uint32_t node, std::vector<Edge>& edges) override { edges = links_[node]; }
  [[nodiscard]] Label withoutValues(Label label);

  Labels& labels_;
  std::vector<std::uint8_t> row_;
  RowTable blocks_;
  std::vector<std::vector<Edge>> links_;  // by block
  Pile<Label> plainLabels_;               // by label; empty until it is known
};

}  // namespace heddle::tpl
