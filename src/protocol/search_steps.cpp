// Tells observers of the search's steps, with the graphs that the textbook algorithm would have.
#include "protocol/search.hpp"
#include "protocol/snapshot.hpp"

namespace heddle::protocol {

void Search::tellAdded() {
  const messages::Event& event = graph_.last();
  observers_.tell(&Observer::on_event_added, Snapshot(machine_, graph_, /*isLastOpen=*/true),
                  idOf(event));
  if (event.kind == messages::Kind::Receive) tellSource(event.partner);
}

void Search::tellSource(Stamp source) {
  observers_.tell(
      &Observer::on_rf_choice, Snapshot(machine_, graph_), idOf(graph_.last()),
      source == messages::kNoEvent ? std::nullopt : std::optional(idOf(graph_[source])));
}

void Search::tellClosedSources(messages::Event receive) {
  const Stack<Stamp> candidates = machine_.candidatesOf(graph_, receive, {});
  for (const Stamp send : candidates) {
    if (machine_.delivery().isOpen(graph_, send, candidates, {})) continue;
    receive.setOutcome(indexOf(send));
    graph_.append(receive);
    tellSource(send);
    observers_.tell(&Observer::on_inconsistent, Snapshot(machine_, graph_));
    graph_.removeLast();
  }
}

void Search::tellRevisit(Stamp receive) {
  const ConstView causalPrefix = graph_.causalPrefixOf(graph_.newest());
  std::vector<EventId> deleted;
  for (std::uint32_t index = indexOf(receive) + 1; index < graph_.size(); index++) {
    const messages::Event& event = graph_[Stamp{index}];
    if (!messages::holds(causalPrefix, event)) deleted.push_back(idOf(event));
  }
  deleted.push_back(idOf(graph_.last()));
  observers_.tell(&Observer::on_backward_revisit, Snapshot(machine_, graph_), idOf(graph_[receive]),
                  idOf(graph_.last()), deleted);
}

void Search::tellUnmade(Stamp receive, bool isRejected) {
  if (isRejected) {
    return observers_.tell(&Observer::on_revisit_rejected, Snapshot(machine_, graph_),
                           idOf(graph_[receive]), idOf(graph_.last()));
  }
  tellRevisit(receive);
  messages::Graph dropped = emptyGraph();
  dropped.assignRevisit(graph_, receive);
  observers_.tell(&Observer::on_inconsistent, Snapshot(machine_, dropped));
}

}  // namespace heddle::protocol
