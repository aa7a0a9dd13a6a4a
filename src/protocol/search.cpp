#include "protocol/search.hpp"

#include <fmt/format.h>

#include <numeric>

#include "explore/depth_first_steps.hpp"
#include "protocol/encoding.hpp"
#include "protocol/sampler.hpp"

template class heddle::DepthFirst<heddle::protocol::Search, heddle::messages::Graph,
                                  heddle::messages::Event, std::uint32_t>;

namespace heddle::protocol {
namespace {

using messages::kNoEvent;
using Kind = messages::Kind;

std::vector<ProcessId> orderOf(const std::vector<int>& priorities, std::uint32_t processes) {
  std::vector<int> all(processes);
  std::iota(all.begin(), all.end(), 0);
  if (priorities.empty()) return {all.begin(), all.end()};
  if (!std::ranges::is_permutation(priorities, all)) {
    throw std::invalid_argument(
        fmt::format("the priorities must list each of the {} processes once, from 0, not {}",
                    processes, fmt::join(priorities, ",")));
  }
  return {priorities.begin(), priorities.end()};
}

}  // namespace

Search::Search(const detail::Blueprint& blueprint, const Rules& rules, const Policy& policy,
               ObserverList& observers)
    : DepthFirst({}, messages::Graph(blueprint.members.size())),
      machine_(blueprint, rules),
      observers_(observers),
      order_(orderOf(policy.priorities, machine_.processes())),
      ranks_(order_.size()),
      stopsAtError_(policy.stopsAtError),
      stopsAtDeadlock_(policy.stopsAtDeadlock) {
  for (std::uint32_t rank = 0; rank < order_.size(); rank++) ranks_[order_[rank]] = rank;
}

// Trouble may also show on the way back, after the last run.
SearchResult Search::run() {
  DepthFirst::run();
  if (trouble()) result_.end = SearchResult::End::Halted;
  // A worker now lists the branches that are left. They are never explored, so they are no steps.
  if (result_.end == SearchResult::End::Bounded) observers_.endSteps();
  return result_;
}

inline void Search::add(const messages::Event& event) {
  graph_.append(event);
  if (observers_.wantsSteps()) tellAdded();
}

RunEnd Search::visit() {
  messages::Event event;
  while (!isStopped() && machine_.findOpening(graph_, event)) add(event);
  // The first process that can go on does. Only a send can change that for an earlier one.
  for (std::uint32_t rank = 0; rank < order_.size() && !isStopped();) {
    if (graph_.hasEnded(order_[rank]) || !machine_.findNext(graph_, order_[rank], event)) {
      rank++;
      continue;
    }
    add(event);
    if (event.kind == Kind::Send) rank = std::min(rank, ranks_[event.to]);
  }
  return conclude();
}

RunEnd Search::sample(std::uint64_t seed, std::uint64_t number) {
  if (enter({}) != Entered::Ready) return RunEnd::Halt;
  runAtRandom(machine_, graph_, seed, number);
  return conclude();
}

// Whether to forget the behaviour trees. Touching fresh pages costs more than replaying a process,
// so the limit starts small, and grows with the number of runs.
bool Search::wantsPause() const {
  constexpr std::uint64_t kLeastNodes = 1 << 13;
  const std::uint64_t earned = std::min(kLeastNodes + runs_ / 8, mostNodes_);
  return memory() > std::max(earned, memoryFloor_);
}

Search::Entered Search::rebuild(const Subtree& subtree) {
  const bool forgets = wantsPause();
  if (forgets) {
    machine_.forget();
    monitors_.forget();
  }
  const bool fits = decodeEvents(subtree.events, machine_, graph_);
  // Long executions need more, or the search would do little but forget.
  if (forgets) memoryFloor_ = 4 * memory();
  if (trouble()) return Entered::Halted;
  return fits ? Entered::Ready : Entered::Mismatched;
}

void Search::takeBackLast() {
  const messages::Event event = graph_.last();
  const std::uint32_t firstBranch = branches_.size();
  if (event.isDeliverable()) listRevisits();
  graph_.removeLast();
  if (event.kind != Kind::Send && !event.expanded) {
    const Stack<std::uint32_t>& outcomes = machine_.outcomesOf(graph_, event);
    for (std::uint32_t index = outcomes.size(); index-- > 0;) {
      if (outcomes[index] != event.outcome()) branches_.push(outcomes[index]);
    }
    if (observers_.wantsSteps() && event.kind == Kind::Receive) tellClosedSources(event);
  }
  if (branches_.size() == firstBranch) return;
  forks_.push({.action = event,
               .depth = depth_,
               .size = graph_.size(),
               .firstBranch = firstBranch,
               .isOfFirstRun = true});
}

bool Search::takeBranch() {
  messages::Event event = forks_.back().action;
  const std::uint32_t branch = branches_.back();
  branches_.pop();
  if (branches_.size() == forks_.back().firstBranch) forks_.pop();
  if (event.kind == Kind::Send) {
    graph_.append(event);
    revisit(Stamp{branch});
    return true;
  }
  event.setOutcome(branch);
  event.expanded = true;
  graph_.append(event);
  if (observers_.wantsSteps() && event.kind == Kind::Receive) tellSource(event.partner);
  return true;
}

void Search::revisit(Stamp receive) {
  if (observers_.wantsSteps()) tellRevisit(receive);
  messages::Graph& parent = descend(indexOf(receive));
  graph_.assignRevisit(parent, receive);
  parent.removeLast();
  levels_[depth_]->fixed = graph_.size();
}

// Whether an event is canonical does not depend on the receive, so one pass from the newest event
// finds every receive that the last send may revisit.
void Search::listRevisits() {
  const messages::Event& send = graph_.last();
  const ConstView causalPrefix = graph_.causalPrefixOf(graph_.newest());
  const auto isTarget = [&](const messages::Event& event) {
    return event.kind == Kind::Receive && event.process == send.to && machine_.accepts(event, send);
  };
  const Stack<Stamp>& theirs = graph_.eventsOf(send.to);
  const Stamp* const oldest = std::find_if(theirs.begin() + causalPrefix[send.to], theirs.end(),
                                           [&](Stamp stamp) { return isTarget(graph_[stamp]); });
  if (oldest == theirs.end()) return;

  before_.resize(graph_.width());
  views::copy(before_.begin(), causalPrefix, graph_.width());
  before_[send.process]--;
  bool isAllCanonical = true;
  for (std::uint32_t index = graph_.size(); index-- > indexOf(*oldest);) {
    const Stamp stamp{index};
    if (messages::holds(causalPrefix, graph_[stamp])) continue;
    isAllCanonical = isAllCanonical && isCanonical(stamp);
    if (!isAllCanonical && !observers_.wantsSteps()) return;
    if (!isTarget(graph_[stamp])) continue;
    if (isAllCanonical && canRevisit(stamp)) {
      branches_.push(index);
    } else if (observers_.wantsSteps()) {
      tellUnmade(stamp, !isAllCanonical);
    }
  }
}

// Every later event outside the send's causal prefix is known to be canonical. So no receive in the
// scope reads from outside it.
bool Search::isCanonical(Stamp stamp) {
  const messages::Event& event = graph_[stamp];
  if (event.kind == Kind::Send) return event.partner > stamp;  // it made no revisit
  if (event.kind != Kind::Receive) return event.outcome() == 0;
  if (event.mayTimeOut) return event.partner == kNoEvent;

  // The least open source, in an order that owes nothing to stamps.
  const messages::Scope scope{stamp, before_.begin()};
  const messages::Event& source = graph_[event.partner];
  const Stack<Stamp>& candidates = machine_.candidatesOf(graph_, event, scope);
  return std::ranges::none_of(candidates, [&](Stamp rival) {
    const messages::Event& other = graph_[rival];
    return std::pair(other.process, other.step) < std::pair(source.process, source.step) &&
           machine_.delivery().isOpen(graph_, rival, candidates, scope);
  });
}

bool Search::canRevisit(Stamp receive) {
  const Stamp send = graph_.newest();
  const messages::Scope scope{receive, graph_.causalPrefixOf(send)};
  return machine_.delivery().isOpen(graph_, send,
                                    machine_.candidatesOf(graph_, graph_[receive], scope), scope);
}

}  // namespace heddle::protocol
