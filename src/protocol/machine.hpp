// A system as the search sees it: what each process does next in a graph, and how that can turn
// out.
//
// Faults and symmetry are further conditions on graphs, of the kind that the search allows: a
// causally closed part of a good graph is good, and an event's first outcome is always open.
//
// A *fate* before each send chooses its fault. The first outcome is none, and the others are open
// while the graph is within its budget. A crash elsewhere would show the others nothing new.
//
// The *opening* of a symmetric process is its events up to its first send. Nobody has its address
// before that, so openings run first, and no revisit deletes them. Of the executions that differ
// only in who plays which part, one has the openings sorted by their outcomes, and equal ones'
// sends read in the order of their processes. Only such executions are explored.
#pragma once

#include "models/delivery.hpp"
#include "protocol/behaviour.hpp"

namespace heddle::protocol {

// What decides which executions a system has. Stored in saved failures: see ByteWriter.
struct Rules {
  Faults faults;
  bool symmetry = true;
  std::uint32_t maxEvents = 0;  // 0: the system's own
};

class Machine final : public messages::Predicates {
 public:
  // Throws std::invalid_argument.
  Machine(detail::Blueprint blueprint, const Rules& rules);

  [[nodiscard]] ProcessId processes() const { return behaviours_.size(); }
  [[nodiscard]] const detail::Blueprint& blueprint() const { return blueprint_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] ProcessTable& processTable() { return processTable_; }
  [[nodiscard]] const std::string& nameOf(std::uint32_t process) const {
    return processTable_.entries[process].name;
  }
  [[nodiscard]] detail::Behaviour& behaviourOf(ProcessId process) { return *behaviours_[process]; }
  [[nodiscard]] const Node& nodeOf(const messages::Event& event) const {
    return (*behaviours_[event.process])[event.node];
  }
  [[nodiscard]] const void* messageOf(const messages::Event& send) const {
    return processTable_.entries[send.to].messages->at(send.value);
  }
  [[nodiscard]] messages::DeliveryRules& delivery() { return delivery_; }

  // Gives the process's next event with its first outcome, unless it has ended or must wait.
  [[nodiscard]] bool findNext(messages::Graph& graph, ProcessId process, messages::Event& event);
  // The same, for the first opening that can go on.
  [[nodiscard]] bool findOpening(messages::Graph& graph, messages::Event& event);
  // Every outcome that the next event of its process may have. Valid until the next call.
  [[nodiscard]] const Stack<std::uint32_t>& outcomesOf(const messages::Graph& graph,
                                                       const messages::Event& event);
  // What its node and the budget allow, however much of that is spent.
  [[nodiscard]] bool mayHave(ProcessId process, const Node& node, messages::Fault fault) const;
  // For DeliveryRules::isOpen. Valid until the next call of this or of the three above.
  const Stack<Stamp>& candidatesOf(const messages::Graph& graph, const messages::Event& receive,
                                   messages::Scope scope);
  [[nodiscard]] bool accepts(const messages::Event& receive, const messages::Event& send) override {
    return behaviours_[receive.process]->accepts(receive.node, send.value);
  }

  // In a graph that nothing extends: the receive at which the process is stuck, or null.
  [[nodiscard]] const Node* findDeadlock(messages::Graph& graph, ProcessId process);
  // Runs each process again, to see that it does what the graph says.
  void audit(messages::Graph& graph);

  // The size of what it remembers. No graph survives `forget`.
  [[nodiscard]] std::size_t memory() const;
  void forget();

 private:
  [[nodiscard]] NodeId nextNode(messages::Graph& graph, ProcessId process);
  [[nodiscard]] NodeId nodeAfter(const messages::Graph& graph, const messages::Event& event);
  void describeSend(const messages::Graph& graph, const Node& node, messages::Event& event) const;
  [[nodiscard]] Stamp findMirror(const messages::Graph& graph, const messages::Event& event) const;
  void followMirror(const messages::Graph& graph, messages::Event& event);
  [[nodiscard]] unsigned budgetOf(messages::Fault fault) const;

  detail::Blueprint blueprint_;
  Rules rules_;
  bool hasFaults_;
  ProcessTable processTable_;
  std::vector<std::unique_ptr<detail::Behaviour>> behaviours_;
  std::vector<ProcessId> symmetric_;
  messages::DeliveryRules delivery_{*this};
  Stack<Stamp> candidates_;
  Stack<std::uint32_t> outcomes_;
};

}  // namespace heddle::protocol
