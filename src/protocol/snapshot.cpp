#include "protocol/snapshot.hpp"

namespace heddle::protocol {

std::string describeMessage(Machine& machine, const messages::Event& send) {
  return machine.processTable().entries[send.to].messages->describe(machine.messageOf(send));
}

ExecutionGraph Snapshot::copy() const {
  ExecutionGraph graph;
  for (ProcessId process = 0; process < graph_.processes(); process++) {
    graph.names.push_back(machine_.nameOf(process));
    std::vector<GraphEvent>& events = graph.processes.emplace_back();
    events.reserve(graph_.eventsOf(process).size());
    for (const Stamp stamp : graph_.eventsOf(process)) events.push_back(copyOf(stamp));
  }
  return graph;
}

void Snapshot::addMessage(const messages::Event& send, GraphEvent& event) const {
  event.text = describeMessage(machine_, send);
  event.message = machine_.processTable().entries[send.to].messages->copy(send.value);
}

GraphEvent Snapshot::copyOf(Stamp stamp) const {
  const messages::Event& own = graph_[stamp];
  const Node node = machine_.nodeOf(own);
  const bool isOpen = isLastOpen_ && stamp == graph_.newest();
  GraphEvent event{
      .stamp = indexOf(stamp), .file = node.site.file_name(), .line = node.site.line()};
  switch (own.kind) {
    case messages::Kind::Send:
      addMessage(own, event);
      event.to = own.to;
      event.delivery = node.delivery;
      event.lost = !own.isDeliverable();
      event.duplicate = own.isCopy;
      break;
    case messages::Kind::Receive:
      event.kind = GraphEvent::Kind::recv;
      event.blocking = !own.mayTimeOut;
      if (isOpen || own.partner == messages::kNoEvent) break;
      addMessage(graph_[own.partner], event);
      event.source = idOf(graph_[own.partner]);
      break;
    case messages::Kind::Choice:
      event.kind = GraphEvent::Kind::nondet;
      event.set = machine_.behaviourOf(own.process).choicesAt(own.node);
      if (!isOpen) event.chosen = own.value;
      break;
    case messages::Kind::Fate:
      event.kind = GraphEvent::Kind::fault;
      for (const Fault fault : {Fault::none, Fault::loss, Fault::duplication, Fault::crash}) {
        const auto internal = static_cast<messages::Fault>(fault);
        if (fault != Fault::none && !machine_.mayHave(own.process, node, internal)) continue;
        if (internal == own.fault && !isOpen) {
          event.chosen = event.set.size();
          event.fault = fault;
        }
        event.set.emplace_back(to_string(fault));
      }
      break;
    case messages::Kind::Error:
      event.kind = GraphEvent::Kind::error;
      event.text = machine_.behaviourOf(own.process).problemAt(own.node).message;
      break;
  }
  if (event.chosen) event.text = event.set[*event.chosen];
  return event;
}

}  // namespace heddle::protocol
