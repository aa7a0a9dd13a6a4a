#include "protocol/machine.hpp"

#include <fmt/core.h>

namespace heddle::protocol {
namespace {

using detail::Behaviour;
using messages::kNoEvent;
using Kind = messages::Kind;

constexpr std::size_t kMostProcesses = 4096;
constexpr std::array kFaults = {messages::Fault::Loss, messages::Fault::Duplication,
                                messages::Fault::Crash};

bool isInOpening(const messages::Graph& graph, ProcessId process) {
  return std::ranges::none_of(graph.eventsOf(process),
                              [&](Stamp stamp) { return graph[stamp].kind == Kind::Send; });
}

}  // namespace

Machine::Machine(detail::Blueprint blueprint, const Rules& rules)
    : blueprint_(std::move(blueprint)),
      rules_(rules),
      hasFaults_(std::ranges::any_of(kFaults, [&](auto fault) { return budgetOf(fault) != 0; })) {
  if (blueprint_.members.size() > kMostProcesses) {
    throw std::invalid_argument(fmt::format("the system has {} processes, and the most is {}",
                                            blueprint_.members.size(), kMostProcesses));
  }
  if (rules_.maxEvents == 0) rules_.maxEvents = blueprint_.max_events;
  if (rules_.maxEvents == 0) throw std::invalid_argument("System::max_events must be at least 1");
  processTable_.maxEvents = rules_.maxEvents;
  for (const detail::Member& member : blueprint_.members) {
    const ProcessId process = processes();
    const bool isSymmetric = rules.symmetry && member.firstSymmetric >= 0;
    processTable_.entries.push_back(
        {member.name.empty() ? fmt::format("process {}", process) : member.name,
         AddressBook::make(process, isSymmetric), isSymmetric, blueprint_.makeMessages()});
    behaviours_.push_back(std::make_unique<Behaviour>(processTable_, process, member));
    if (isSymmetric) symmetric_.push_back(process);
  }
}

inline NodeId Machine::nodeAfter(const messages::Graph& graph, const messages::Event& event) {
  Behaviour& behaviour = behaviourOf(event.process);
  const bool crashes = event.fault == messages::Fault::Crash;
  switch (event.kind) {
    case Kind::Send:
      if (event.fault == messages::Fault::Duplication) return event.node;
      return behaviour[event.node].child;
    case Kind::Receive: {
      if (event.partner == kNoEvent) return behaviour.follow(event.node, {});
      const messages::Event& source = graph[event.partner];
      const ProcessId sender = behaviour[event.node].wantsSender ? source.process : 0;
      return behaviour.follow(event.node, {source.value + 1, sender});
    }
    case Kind::Choice:
      return behaviour.follow(event.node, {event.value});
    case Kind::Fate:
      if (behaviour[event.node].kind == Node::Kind::CrashPoint) {
        return behaviour.follow(event.node, {crashes ? 1U : 0U});
      }
      return crashes ? Behaviour::kEnded : event.node;
    case Kind::Error:
      break;
  }
  return Behaviour::kEnded;
}

inline NodeId Machine::nextNode(messages::Graph& graph, ProcessId process) {
  const Stack<Stamp>& events = graph.eventsOf(process);
  if (events.empty()) return behaviourOf(process).follow(Behaviour::kStart, {});
  messages::Event& last = graph[events.back()];
  if (last.after == kNoNode) {
    last.after = nodeAfter(graph, last);
    last.isFinal = behaviourOf(process)[last.after].kind == Node::Kind::End;
  }
  return last.after;
}

// One node stands for up to three events: the fate, the send and its copy.
inline void Machine::describeSend(const messages::Graph& graph, const Node& node,
                                  messages::Event& event) const {
  if (hasFaults_) {
    const Stamp previous = event.step > 0 ? graph.eventsOf(event.process).back() : kNoEvent;
    if (previous == kNoEvent || graph[previous].node != event.node) {
      const auto isPossible = [&](auto fault) { return mayHave(event.process, node, fault); };
      if (std::ranges::any_of(kFaults, isPossible)) {
        event.kind = Kind::Fate;
        return;
      }
    } else if (graph[previous].kind == Kind::Fate) {
      event.fault = graph[previous].fault;
    } else {
      event.isCopy = true;
      event.follows = previous;
    }
  }
  event.delivery = static_cast<messages::Delivery>(node.delivery);
  event.to = node.to;
  event.value = node.value;
}

bool Machine::findNext(messages::Graph& graph, ProcessId process, messages::Event& event) {
  const NodeId next = nextNode(graph, process);
  const Node& node = behaviourOf(process)[next];
  if (node.kind == Node::Kind::End) return false;
  event = {.process = process, .step = graph.eventsOf(process).size(), .node = next};
  switch (node.kind) {
    case Node::Kind::Send:
      describeSend(graph, node, event);
      break;
    case Node::Kind::Receive:
      event.kind = Kind::Receive;
      event.mayTimeOut = node.mayTimeOut;
      if (event.mayTimeOut) break;
      for (const Stamp send : candidatesOf(graph, event, {})) {
        if (!delivery_.isOpen(graph, send, candidates_, {})) continue;
        event.partner = send;
        event.expanded = candidates_.size() == 1;
        return true;
      }
      return false;
    case Node::Kind::Choice:
      event.kind = Kind::Choice;
      break;
    case Node::Kind::CrashPoint:
      event.kind = Kind::Fate;
      break;
    default:
      event.kind = Kind::Error;
      break;
  }
  if (!symmetric_.empty()) followMirror(graph, event);
  return true;
}

bool Machine::findOpening(messages::Graph& graph, messages::Event& event) {
  return std::ranges::any_of(symmetric_, [&](ProcessId process) {
    return isInOpening(graph, process) && findNext(graph, process, event);
  });
}

// The previous symmetric thread's event at this step, if both openings are the same so far.
Stamp Machine::findMirror(const messages::Graph& graph, const messages::Event& event) const {
  if (!processTable_.entries[event.process].isSymmetric ||
      blueprint_.members[event.process].firstSymmetric == event.process) {
    return kNoEvent;
  }
  const Stack<Stamp>& theirs = graph.eventsOf(event.process - 1);
  if (theirs.size() <= event.step) return kNoEvent;
  for (Step step = 0; step < event.step; step++) {
    const messages::Event& own = graph[graph.eventsOf(event.process)[step]];
    if (own.kind == Kind::Send || own.outcome() != graph[theirs[step]].outcome()) return kNoEvent;
  }
  return theirs[event.step];
}

void Machine::followMirror(const messages::Graph& graph, messages::Event& event) {
  const Stamp stamp = findMirror(graph, event);
  if (stamp == kNoEvent) return;
  const messages::Event& mirror = graph[stamp];
  bool isAlike = mirror.kind == event.kind;
  if (isAlike && event.kind == Kind::Choice) isAlike = nodeOf(mirror).value == nodeOf(event).value;
  if (isAlike && event.kind == Kind::Send) {
    // A first message that goes to its sender, or holds its address, is like no other.
    if (mirror.to == event.to && mirror.delivery == event.delivery &&
        processTable_.entries[event.to].messages->equals(mirror.value, messageOf(event))) {
      event.follows = stamp;
    }
  }
  if (isAlike || processTable_.trouble) return;
  processTable_.trouble = {FailureKind::asymmetry,
                           fmt::format("{} and {} are symmetric, but begin differently",
                                       nameOf(mirror.process), nameOf(event.process)),
                           event.process, positionOf(nodeOf(event).site)};
}

const Stack<Stamp>& Machine::candidatesOf(const messages::Graph& graph,
                                          const messages::Event& receive, messages::Scope scope) {
  Behaviour& behaviour = behaviourOf(receive.process);
  const Stack<Stamp>& inbox = graph.inboxOf(receive.process);
  // Which are unread is hard to predict, so this has no branch. A reader is of the same process,
  // and the scope ends at the receive, so stamps tell whether it is earlier.
  candidates_.resize(inbox.size());
  Stamp* end = candidates_.begin();
  for (const Stamp stamp : inbox) {
    *end = stamp;
    end += graph[stamp].partner >= scope.end ? 1 : 0;
  }
  end = std::remove_if(candidates_.begin(), end, [&](Stamp stamp) {
    return !scope.has(stamp, graph[stamp]) || !behaviour.accepts(receive.node, graph[stamp].value);
  });
  candidates_.resize(end - candidates_.begin());
  return candidates_;
}

unsigned Machine::budgetOf(messages::Fault fault) const {
  const Faults& faults = rules_.faults;
  const std::array budgets = {0U, faults.losses, faults.duplications, faults.crashes};
  return std::min(budgets[static_cast<std::size_t>(fault)], faults.total);
}

bool Machine::mayHave(ProcessId process, const Node& node, messages::Fault fault) const {
  if (budgetOf(fault) == 0) return false;
  if (node.kind == Node::Kind::CrashPoint) return fault == messages::Fault::Crash;
  return fault == messages::Fault::Crash ? blueprint_.members[process].mayStop : !node.isReliable;
}

const Stack<std::uint32_t>& Machine::outcomesOf(const messages::Graph& graph,
                                                const messages::Event& event) {
  outcomes_.clear();
  if (event.kind == Kind::Receive) {
    if (event.mayTimeOut) outcomes_.push(indexOf(kNoEvent));
    for (const Stamp send : candidatesOf(graph, event, {})) {
      if (delivery_.isOpen(graph, send, candidates_, {})) outcomes_.push(indexOf(send));
    }
    return outcomes_;
  }

  outcomes_.push(0);
  if (event.kind == Kind::Choice) {
    for (std::uint32_t choice = 1; choice < nodeOf(event).value; choice++) outcomes_.push(choice);
  } else if (event.kind == Kind::Fate) {
    std::uint32_t spent = 0;
    for (const messages::Fault fault : kFaults) spent += graph.count(fault);
    for (const messages::Fault fault : kFaults) {
      if (spent < rules_.faults.total && graph.count(fault) < budgetOf(fault) &&
          mayHave(event.process, nodeOf(event), fault)) {
        outcomes_.push(static_cast<std::uint32_t>(fault));
      }
    }
  }
  if (const Stamp mirror = findMirror(graph, event); mirror != kNoEvent) {
    while (outcomes_.back() > graph[mirror].outcome()) outcomes_.pop();
  }
  return outcomes_;
}

const Node* Machine::findDeadlock(messages::Graph& graph, ProcessId process) {
  const NodeId next = nextNode(graph, process);
  const Node& node = behaviourOf(process)[next];
  const bool isStuck =
      node.kind == Node::Kind::Receive && !node.mayStay && !blueprint_.members[process].isServer;
  return isStuck ? &node : nullptr;
}

void Machine::audit(messages::Graph& graph) {
  for (ProcessId process = 0; process < processes(); process++) {
    const Stack<Stamp>& events = graph.eventsOf(process);
    if (events.empty() && behaviourOf(process)[Behaviour::kStart].child == kNoNode) continue;
    const NodeId next = nextNode(graph, process);
    if (processTable_.trouble) return;
    behaviourOf(process).audit(next != Behaviour::kEnded ? next : graph[events.back()].node);
  }
}

std::size_t Machine::memory() const {
  // A message is likely to be larger than a node, and one without a hash is slow to find.
  constexpr std::size_t kNodesInMessage = 4;
  std::size_t size = 0;
  for (ProcessId process = 0; process < processes(); process++) {
    size += behaviours_[process]->size();
    size += kNodesInMessage * processTable_.entries[process].messages->size();
  }
  return size;
}

void Machine::forget() {
  for (const std::unique_ptr<Behaviour>& behaviour : behaviours_) behaviour->forget();
  for (ProcessTable::Entry& entry : processTable_.entries)
    entry.messages = blueprint_.makeMessages();
}

}  // namespace heddle::protocol
