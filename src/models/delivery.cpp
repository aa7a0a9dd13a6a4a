#include "models/delivery.hpp"

#include "base/check.hpp"

namespace heddle::messages {

bool DeliveryRules::isOpen(const Graph& graph, Stamp send, const Stack<Stamp>& candidates,
                           Scope scope) {
  const Event& event = graph[send];
  HEDDLE_DCHECK(event.isDeliverable());
  if (event.delivery == Delivery::Asynchronous && event.follows == kNoEvent) return true;
  const ConstView causalPrefix = graph.causalPrefixOf(send);
  bool hasRival = false;
  for (const Stamp stamp : candidates) {
    const Event& other = graph[stamp];
    if (stamp == event.follows) return false;
    if (stamp == send || other.delivery != event.delivery) continue;
    hasRival = hasRival || !holds(graph.causalPrefixOf(stamp), event);
    const bool isOrdered = event.delivery == Delivery::PeerToPeer
                               ? other.process == event.process
                               : event.delivery != Delivery::Asynchronous;
    if (isOrdered && holds(causalPrefix, other)) return false;
  }
  if (event.delivery != Delivery::Mailbox || !hasRival) return true;

  // One order must serve all mailboxes, so a rival may come first by way of others.
  const ConstView before = precedence(graph, send, scope);
  return std::ranges::none_of(candidates, [&](Stamp stamp) {
    return stamp != send && graph[stamp].delivery == Delivery::Mailbox &&
           holds(before, graph[stamp]);
  });
}

ConstView DeliveryRules::precedence(const Graph& graph, Stamp event, Scope scope) {
  before_.resize(graph.width());
  done_.resize(graph.width());
  views::copy(before_.begin(), graph.causalPrefixOf(event), graph.width());
  views::clear(done_.begin(), graph.width());
  while (!views::within(before_.begin(), done_.begin(), graph.width())) {
    for (ProcessId process = 0; process < graph.processes(); process++) {
      while (done_[process] < before_[process]) {
        const Event& send = graph[graph.eventsOf(process)[done_[process]++]];
        if (send.isDeliverable() && send.delivery == Delivery::Mailbox) {
          addOvertakers(graph, send, scope);
        }
      }
    }
  }
  return before_.begin();
}

void DeliveryRules::addOvertakers(const Graph& graph, const Event& send, Scope scope) {
  const Stack<Stamp>& events = graph.eventsOf(send.to);
  // The source of a receive that is already in `before_` is there too.
  for (Step step = before_[send.to]; step < events.size(); step++) {
    const Stamp stamp = events[step];
    const Event& receive = graph[stamp];
    if (!scope.has(stamp, receive)) return;
    if (send.partner != kNoEvent && graph[send.partner].step <= step) return;
    if (receive.kind != Kind::Receive || receive.partner == kNoEvent) continue;
    const Event& source = graph[receive.partner];
    if (source.delivery == Delivery::Mailbox && !holds(before_.begin(), source) &&
        predicates_.accepts(receive, send)) {
      views::join(before_.begin(), graph.causalPrefixOf(receive.partner), graph.width());
    }
  }
}

}  // namespace heddle::messages
