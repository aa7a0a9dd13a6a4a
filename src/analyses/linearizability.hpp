// Linearizability of one execution, whatever its client might have ordered.
//
// A generated client does not synchronise between its calls. A real one may, and may then rely on
// the structure to respect that. So each set of extra orders with which the execution stays
// consistent needs a linearisation that respects it (Relinche: Golovin, Kokologiannakis and
// Vafeiadis, POPL 2025).
#pragma once

#include <optional>

#include "analyses/extra_orders.hpp"

namespace heddle::analyses {

// Calls by their numbers, one after another.
using Sequence = std::vector<std::uint8_t>;

// All the pairs that it orders.
[[nodiscard]] CallOrders ordersOf(std::span<const std::uint8_t> sequence);

// The sequences that explain one set of results. They keep each thread's calls in order, and all
// have the same calls: any other may be linearised anywhere.
class Linearisations {
 public:
  explicit Linearisations(const std::vector<Sequence>& sequences);

  // A minimal set of extra orders that the execution allows and that none of the sequences
  // respects. It is empty if there is no sequence at all.
  [[nodiscard]] std::optional<CallOrders> findUnexplained(const Graph& graph,
                                                          std::span<const CallSpan> calls,
                                                          ExtraOrders& model);

 private:
  struct Question;

  [[nodiscard]] bool explains(const CallOrders& orders) const;
  void listOthers(std::span<const CallSpan> calls, Sequence& sequence);
  [[nodiscard]] bool refuteAll(const Question& question, CallOrders& chosen,
                               CallOrders candidates) const;

  Sequence members_;  // sorted
  std::vector<CallOrders> explaining_;
  std::optional<std::vector<CallOrders>> others_;  // the other interleavings of those calls
};

}  // namespace heddle::analyses
