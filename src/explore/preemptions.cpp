#include "explore/preemptions.hpp"

#include <boost/container_hash/hash.hpp>

namespace heddle {

bool PreemptionBound::admits(const Graph& graph) {
  graph_ = &graph;
  kept_.assign(graph.width(), 0);
  for (const Event& event : graph.events()) {
    if (event.pinned || !event.maximal) {
      views::join(kept_.data(), graph.causalPrefix(graph.stampOf(event)), graph.width());
    }
  }
  tried_.clear();
  return canFinish(Progress(graph.width()), bound_);
}

// How far the thread gets while no other runs.
Step PreemptionBound::reach(const Progress& progress, ThreadId thread) const {
  const Graph& graph = *graph_;
  const auto isReady = [&](Stamp source) {
    return source == kInitial || graph[source].thread == thread ||
           views::holds(progress.data(), graph[source]);
  };
  Step step = progress[indexOf(thread)];
  if (!isReady(graph.before(thread, 0))) return step;
  while (step < kept_[indexOf(thread)] && isReady(graph.at(thread, step).source)) step++;
  return step;
}

bool PreemptionBound::waitsAt(const Progress& progress, const Event& event) const {
  const Action& action = event.action;
  if (action.kind == Kind::Join || action.spins) return true;
  if (action.guard == Test::Always) return false;
  const Graph& graph = *graph_;
  Stamp latest = kInitial;
  for (const Stamp write : graph.location(action.location).writes) {
    const Event& other = graph[write];
    const bool isOwn = other.thread == event.thread && other.step < event.step;
    if (isOwn || views::holds(progress.data(), other)) latest = write;
  }
  return !action.admits(graph.valueOf(action.location, latest));
}

bool PreemptionBound::canFinish(Progress progress, std::uint32_t preemptions) {
  for (bool hasMoved = true; hasMoved;) {
    hasMoved = false;
    for (std::uint32_t index = 0; index < progress.size(); index++) {
      if (progress[index] == kept_[index]) continue;
      const auto thread = static_cast<ThreadId>(index);
      const Step step = reach(progress, thread);
      if (step == progress[index]) continue;
      if (step < kept_[index] && !waitsAt(progress, graph_->at(thread, step))) continue;
      progress[index] = step;
      hasMoved = true;
    }
  }
  if (progress == kept_) return true;
  if (preemptions == 0) return false;
  std::uint32_t& tried = tried_[boost::hash_range(progress.begin(), progress.end())];
  if (tried >= preemptions) return false;
  tried = preemptions;

  for (std::uint32_t index = 0; index < progress.size(); index++) {
    if (progress[index] == kept_[index]) continue;
    Progress next = progress;
    next[index] = reach(progress, static_cast<ThreadId>(index));
    if (next[index] > progress[index] && canFinish(std::move(next), preemptions - 1)) return true;
  }
  return false;
}

}  // namespace heddle
