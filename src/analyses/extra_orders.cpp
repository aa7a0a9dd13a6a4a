#include "analyses/extra_orders.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace heddle::analyses {
namespace {

// One access of a location comes before another in extended coherence if its rank is lower.
std::uint32_t rankOf(const Graph& graph, const Event& access) {
  return access.writes ? 2 * access.position : 2 * graph.positionOf(access.source) + 1;
}

void forbidAgainstCoherence(const Graph& graph, LocationId location,
                            std::span<const CallSpan> calls, CallOrders& forbidden) {
  struct Ranks {
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
  };
  const Graph::Location& record = graph.location(location);
  if (record.writes.empty() || record.reads.size() + record.writes.size() < 2) return;
  std::array<Ranks, kMostConcurrentCalls> ranks;
  for (const Stack<Stamp>* stamps : {&record.reads, &record.writes}) {
    for (const Stamp stamp : *stamps) {
      const Event& access = graph[stamp];
      const auto call = std::ranges::find_if(calls, [&](const CallSpan& span) {
        return span.thread == access.thread && span.begin <= access.step && access.step < span.end;
      });
      if (call == calls.end()) continue;
      Ranks& own = ranks[call - calls.begin()];
      own.lowest = std::min(own.lowest, rankOf(graph, access));
      own.highest = std::max(own.highest, rankOf(graph, access));
    }
  }
  for (std::size_t first = 0; first < calls.size(); first++) {
    for (std::size_t second = 0; second < calls.size(); second++) {
      if (ranks[second].lowest < ranks[first].highest) forbidden.set(pairOf(first, second));
    }
  }
}

}  // namespace

CallOrders ExtraOrders::surelyForbidden(const Graph& graph, std::span<const CallSpan> calls) {
  CallOrders forbidden;
  for (const LocationId location : graph.usedLocations()) {
    forbidAgainstCoherence(graph, location, calls, forbidden);
  }
  // To order two calls is to order all before the first with all after the second.
  for (std::size_t first = 0; first < calls.size(); first++) {
    const ConstView causalPrefix =
        graph.causalPrefix(graph.before(calls[first].thread, calls[first].end));
    const bool hasPrevious = first > 0 && calls[first - 1].thread == calls[first].thread;
    for (std::size_t second = calls.size(); second-- > 0;) {
      const CallSpan& span = calls[second];
      const bool hasNext = second + 1 < calls.size() && calls[second + 1].thread == span.thread;
      // With symmetry, a causal prefix also holds events that the thread has not read from.
      if ((!graph.hasSymmetry() && causalPrefix[indexOf(span.thread)] > span.begin) ||
          (hasPrevious && forbidden[pairOf(first - 1, second)]) ||
          (hasNext && forbidden[pairOf(first, second + 1)])) {
        forbidden.set(pairOf(first, second));
      }
    }
  }
  return forbidden;
}

bool ExtraOrders::allows(const Graph& graph, std::span<const CallSpan> calls,
                         const CallOrders& orders) {
  original_ = &graph;
  calls_ = calls;
  orders_ = orders;
  if (copy_.roots() != graph.roots()) copy_ = Graph(graph.roots(), alwaysSynchronises(model_));
  while (copy_.size() > 0) copy_.removeLast();
  for (const LocationId id : graph.usedLocations()) copy_.declare(id, graph.location(id).initial);
  copies_.assign(graph.size(), kInitial);
  steps_.assign(graph.width(), 0);
  progress_.assign(calls.size(), Progress::Waiting);
  flags_.assign(calls.size(), kInitial);

  for (bool hasMoved = true; std::exchange(hasMoved, false);) {
    for (std::uint32_t lane = 0; lane < graph.width(); lane++) {
      Copied copied = Copied::Yes;
      while ((copied = copyNext(static_cast<ThreadId>(lane))) == Copied::Yes) hasMoved = true;
      if (copied == Copied::Incoherent) return false;
    }
  }
  // What is left lies on a cycle of program order and reads-from.
  return std::ranges::count(copies_, kInitial) == 0 &&
         std::ranges::count(progress_, Progress::Waiting) == 0 && consistency_.allows(copy_);
}

ExtraOrders::Copied ExtraOrders::copyNext(ThreadId thread) {
  const Step step = steps_[indexOf(thread)];
  const Stamp spawn = original_->before(thread, 0);
  if (spawn != kInitial && copies_[indexOf(spawn)] == kInitial) return Copied::NotYet;
  for (std::size_t call = 0; call < calls_.size(); call++) {
    if (calls_[call].thread != thread || progress_[call] == Progress::Returned) continue;
    if (progress_[call] == Progress::Waiting && calls_[call].begin == step) return begin(call);
    if (progress_[call] == Progress::Waiting || calls_[call].end != step) break;
    finish(call);
    return Copied::Yes;
  }
  if (step == original_->eventsOf(thread).size()) return Copied::NotYet;
  return copyEvent(original_->at(thread, step));
}

ExtraOrders::Copied ExtraOrders::copyEvent(const Event& event) {
  Outcome outcome{.choice = static_cast<std::uint32_t>(event.value), .spurious = event.spurious};
  if (event.source != kInitial) {
    outcome.source = copies_[indexOf(event.source)];
    if (outcome.source == kInitial) return Copied::NotYet;
  }
  Action action = event.action;
  if (action.kind == Kind::Spawn) action.expected = 0;  // the copy must not order symmetric threads
  if (action.kind == Kind::Store) {
    for (std::uint32_t position = event.position; outcome.source == kInitial && --position > 0;) {
      outcome.source = copies_[indexOf(original_->writeAt(action.location, position))];
    }
  }
  if (event.accesses() &&
      copy_.positionOf(outcome.source) <
          coherenceFloor(copy_, action.location, copy_.happensBefore(copy_.latest(event.thread)))) {
    return Copied::Incoherent;
  }
  copies_[indexOf(original_->stampOf(event))] =
      copy_.stampOf(copy_.append(event.thread, action, outcome));
  steps_[indexOf(event.thread)]++;
  return Copied::Yes;
}

Action ExtraOrders::onFlagOf(std::size_t call, Kind kind, Order order) const {
  return {.location = static_cast<LocationId>(original_->locationLimit() + call),
          .kind = kind,
          .order = order};
}

ExtraOrders::Copied ExtraOrders::begin(std::size_t call) {
  for (std::size_t first = 0; first < calls_.size(); first++) {
    if (orders_[pairOf(first, call)] && progress_[first] != Progress::Returned)
      return Copied::NotYet;
  }
  for (std::size_t first = 0; first < calls_.size(); first++) {
    if (!orders_[pairOf(first, call)]) continue;
    copy_.append(calls_[call].thread, onFlagOf(first, Kind::Read, Order::Acquire),
                 {.source = flags_[first]});
  }
  progress_[call] = Progress::Begun;
  return Copied::Yes;
}

void ExtraOrders::finish(std::size_t call) {
  progress_[call] = Progress::Returned;
  for (std::size_t second = 0; second < calls_.size(); second++) {
    if (!orders_[pairOf(call, second)]) continue;
    const Action raise = onFlagOf(call, Kind::Store, Order::Release);
    copy_.declare(raise.location, 0);
    flags_[call] = copy_.stampOf(copy_.append(calls_[call].thread, raise, {}));
    return;
  }
}

}  // namespace heddle::analyses
