// messages::Graph::audit. It computes everything again from the definitions, and shares no code
// with the incremental updates that it checks.
#include <algorithm>
#include <string>
#include <vector>

#include "graph/message_graph.hpp"

namespace heddle::messages {
namespace {

using Lists = std::vector<std::vector<Stamp>>;  // by process

const char* checkPartner(const Graph& graph, Stamp stamp) {
  const Event& event = graph[stamp];
  if (event.partner == kNoEvent) {
    return event.kind == Kind::Receive && !event.mayTimeOut ? "it receives nothing" : nullptr;
  }
  if (indexOf(event.partner) >= graph.size()) return "its partner is not in the graph";
  if (graph[event.partner].partner != stamp) return "its partner belongs to another event";
  const Event& send = event.kind == Kind::Receive ? graph[event.partner] : event;
  const Event& receive = event.kind == Kind::Receive ? event : graph[event.partner];
  const bool isDelivery =
      receive.kind == Kind::Receive && send.isDeliverable() && send.to == receive.process;
  return isDelivery ? nullptr : "it and its partner are not a message's send and receive";
}

// Walks back along program order and reads-from.
const char* checkCausalPrefix(const Graph& graph, const Lists& processes, Stamp start) {
  std::vector<Step> clock(graph.width());
  std::vector<bool> isSeen(graph.size());
  for (std::vector<Stamp> pending{start}; !pending.empty();) {
    const Event& event = graph[pending.back()];
    pending.pop_back();
    clock[event.process] = std::max(clock[event.process], event.step + 1);
    for (const Stamp cause : {event.step > 0 ? processes[event.process][event.step - 1] : kNoEvent,
                              event.kind == Kind::Receive ? event.partner : kNoEvent}) {
      if (cause == start) return "it is on a cycle of program order and reads-from";
      if (cause == kNoEvent || isSeen[indexOf(cause)]) continue;
      isSeen[indexOf(cause)] = true;
      pending.push_back(cause);
    }
  }
  const bool isCached = std::equal(clock.begin(), clock.end(), graph.causalPrefixOf(start));
  return isCached ? nullptr : "its cached causal prefix is wrong";
}

std::string at(std::uint32_t index, const char* fault) {
  return "event " + std::to_string(index) + ": " + fault;
}

}  // namespace

std::string Graph::audit() const {
  Lists events(processes());
  Lists inboxes(processes());
  decltype(fates_) fates{};
  std::uint32_t errors = 0;
  for (std::uint32_t index = 0; index < size(); index++) {
    const Event& event = events_[index];
    if (event.process >= processes() || (event.isDeliverable() && event.to >= processes())) {
      return at(index, "it names a process that does not exist");
    }
    if (event.step != events[event.process].size()) {
      return at(index, "its step is out of program order");
    }
    if (const char* fault = checkPartner(*this, Stamp{index})) return at(index, fault);
    events[event.process].push_back(Stamp{index});
    if (event.isDeliverable()) inboxes[event.to].push_back(Stamp{index});
    if (event.kind == Kind::Fate) fates[static_cast<std::size_t>(event.fault)]++;
    if (event.kind == Kind::Error) errors++;
  }
  for (std::uint32_t index = 0; index < size(); index++) {
    if (const char* fault = checkCausalPrefix(*this, events, Stamp{index})) return at(index, fault);
  }
  for (ProcessId process = 0; process < processes(); process++) {
    if (!std::ranges::equal(eventsOf(process), events[process]) ||
        !std::ranges::equal(inboxOf(process), inboxes[process])) {
      return "a process's list of events or its inbox is wrong";
    }
  }
  return fates == fates_ && errors == errors_ ? "" : "the counts of faults or errors are wrong";
}

}  // namespace heddle::messages
