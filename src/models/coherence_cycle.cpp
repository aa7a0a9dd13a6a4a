#include "models/coherence_cycle.hpp"

#include <algorithm>

namespace heddle {

bool hasCoherenceCycle(const Graph& graph) {
  // A cycle needs a coherence edge that goes against stamp order, which extends the other two
  // relations.
  const auto isOutOfOrder = [](const Event& event) { return event.writes && !event.maximal; };
  if (std::ranges::none_of(graph.events(), isOutOfOrder)) return false;

  static thread_local std::vector<Step> done;
  done.assign(graph.width(), 0);
  const auto isDone = [&](Stamp stamp) {
    return stamp == kInitial || views::holds(done.data(), graph[stamp]);
  };
  const auto isReady = [&](const Event& event) {
    return isDone(graph.before(event.thread, event.step)) && isDone(event.source) &&
           (!event.writes || isDone(graph.writeAt(event.action.location, event.position - 1)));
  };
  for (std::uint32_t left = graph.size(); left > 0;) {
    const std::uint32_t leftBefore = left;
    for (std::uint32_t lane = 0; lane < graph.width(); lane++) {
      const Stack<Stamp>& events = graph.eventsOf(static_cast<ThreadId>(lane));
      for (; done[lane] < events.size() && isReady(graph[events[done[lane]]]); done[lane]++) left--;
    }
    if (left == leftBefore) return true;
  }
  return false;
}

}  // namespace heddle
