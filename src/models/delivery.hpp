// The four delivery models, as Must has them (Enea, Giannakopoulou, Kokologiannakis and Majumdar,
// OOPSLA 2024). As in must-mc, only sends have a model, sends of different models never constrain
// each other, and causality passes through all.
//
// Each function asks about a receive that is the last event of its process within a Scope. A send
// is *open* if the receive may read it. A consistent graph stays consistent under any new send, and
// under a new receive of an open send, so no whole graph ever needs a check.
#pragma once

#include "graph/message_graph.hpp"

namespace heddle::messages {

// Says whether a selective receive would take a message.
class Predicates {
 public:
  [[nodiscard]] virtual bool accepts(const Event& receive, const Event& send) = 0;

 protected:
  ~Predicates() = default;
};

// A part of a graph that is closed under causality: the events that are stamped before `end`, and
// those of a causal prefix. For a new receive it is the whole graph.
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

  // What must happen before the event, itself included. Besides its causal prefix, that is each
  // mailbox send that overtakes one already there. Valid until the next call.
  [[nodiscard]] ConstView precedence(const Graph& graph, Stamp event, Scope scope);

 private:
  void addOvertakers(const Graph& graph, const Event& send, Scope scope);

  Predicates& predicates_;
  Stack<Step> before_;
  Stack<Step> done_;
};

}  // namespace heddle::messages
