// The four delivery models, as Must has them (Enea, Giannakopoulou, Kokologiannakis and Majumdar,
// OOPSLA 2024). As in must-mc, only sends have a model, sends of different models never constrain
// each other, and causality passes through all.
//
// Each question is about a receive that is the last event of its process, in a part of the graph.
// A consistent graph stays so under any new send, and under a new receive of an open source.
#pragma once

#include "graph/message_graph.hpp"

namespace heddle::messages {

class Predicates {
 public:
  [[nodiscard]] virtual bool accepts(const Event& receive, const Event& send) = 0;

 protected:
  ~Predicates() = default;
};

// A part of a graph that is closed under causality: the events before the receive's stamp, and a
// causal past. For a new receive it is the whole.
struct Scope {
  Stamp end = kNoEvent;
  ConstView causalPrefix = nullptr;  // needed unless the scope is the whole graph

  [[nodiscard]] bool has(Stamp stamp, const Event& event) const {
    return stamp < end || holds(causalPrefix, event);
  }
};

class DeliveryRules {
 public:
  explicit DeliveryRules(Predicates& predicates) : predicates_(predicates) {}

  // Whether the send is a source that the receive may have, given its candidates: the sends in the
  // scope that it accepts, and that no earlier receive has read.
  [[nodiscard]] bool isOpen(const Graph& graph, Stamp send, const Stack<Stamp>& candidates,
                            Scope scope);

  // What must happen before the event, itself included. Besides its causal past, that is each
  // mailbox send that overtakes one already there. Valid until the next call.
  [[nodiscard]] ConstView precedence(const Graph& graph, Stamp event, Scope scope);

 private:
  void addOvertakers(const Graph& graph, const Event& send, Scope scope);

  Predicates& predicates_;
  Stack<Step> before_;
  Stack<Step> done_;
};

}  // namespace heddle::messages
