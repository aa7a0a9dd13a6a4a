#include "diagnostics/timeline.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

namespace heddle::runtime {
namespace {

// List scheduling: always takes the earliest step of the run that is ready.
class Arranger {
 public:
  Arranger(const DiagnosticContext& context, const std::vector<StepIndex>& steps)
      : context_(context), graph_(context.graph()), told_(context.steps().size()) {
    for (const StepIndex step : steps) {
      untold_[context.steps()[step].thread].push_back(step);
      if (const Event* access = accessOf(step)) {
        locations_[access->action.location].untoldRanks.insert(rankOf(*access));
      }
    }
  }

  Timeline run() {
    while (!untold_.empty()) {
      std::optional<StepIndex> next = earliestReady(true);
      if (!next) {
        timeline_.isInterleaving = false;
        next = earliestReady(false);
      }
      // The run's own order is causal, so its earliest remaining step has all its causes placed.
      const StepIndex step = next.value_or(untold_.begin()->second.front());
      tell(step);
      if (context_.client()) tellUpToNextEvent(context_.steps()[step].thread);
    }
    return std::move(timeline_);
  }

 private:
  struct Location {
    std::multiset<std::uint64_t> untoldRanks;
    std::uint32_t latestTold = 0;  // a coherence position
  };

  [[nodiscard]] const Event* accessOf(StepIndex step) const {
    const Event* event = context_.eventOf(step);
    return event != nullptr && event->accesses() ? event : nullptr;
  }

  // In an interleaving, the accesses of one location come in this order.
  [[nodiscard]] std::uint64_t rankOf(const Event& access) const {
    return access.writes ? 2ULL * access.position : 2ULL * graph_.positionOf(access.source) + 1;
  }

  [[nodiscard]] bool isTold(Stamp event) const {
    const std::optional<StepIndex> step = context_.stepOf(event);
    return !step || told_[*step];
  }

  [[nodiscard]] bool awaitsReturn(const TraceStep& step) const {
    if (step.what != TraceStep::What::Call || !context_.client()) return false;
    return std::ranges::any_of(context_.client()->orders, [&](const ClientTrace::Order& order) {
      return order.begun == step.size && !returned_.contains(order.returned);
    });
  }

  [[nodiscard]] bool isReady(StepIndex step, bool inTurn) const {
    if (!isTold(context_.spawnOf(context_.steps()[step].thread))) return false;
    const Event* event = context_.eventOf(step);
    if (event == nullptr) return !awaitsReturn(context_.steps()[step]);
    if (event->action.kind == Kind::Join) return !untold_.contains(event->action.otherThread());
    if (!isTold(event->source)) return false;
    return !inTurn || !event->accesses() ||
           *locations_.at(event->action.location).untoldRanks.begin() == rankOf(*event);
  }

  [[nodiscard]] std::optional<StepIndex> earliestReady(bool inTurn) const {
    std::optional<StepIndex> best;
    for (const auto& [thread, steps] : untold_) {
      if ((!best || steps.front() < *best) && isReady(steps.front(), inTurn)) best = steps.front();
    }
    return best;
  }

  // So that a call returns as early as it can.
  void tellUpToNextEvent(ThreadId thread) {
    while (untold_.contains(thread)) {
      const StepIndex step = untold_[thread].front();
      if (context_.eventOf(step) != nullptr || context_.steps()[step].what == TraceStep::What::Call)
        return;
      tell(step);
    }
  }

  void tell(StepIndex step) {
    const auto queue = untold_.find(context_.steps()[step].thread);
    queue->second.pop_front();
    if (queue->second.empty()) untold_.erase(queue);
    told_[step] = true;
    timeline_.steps.push_back(step);
    if (const TraceStep& at = context_.steps()[step]; at.what == TraceStep::What::Return)
      returned_.insert(at.size);

    const Event* access = accessOf(step);
    if (access == nullptr) return;
    Location& location = locations_[access->action.location];
    location.untoldRanks.erase(location.untoldRanks.find(rankOf(*access)));
    if (access->writes) {
      location.latestTold = std::max(location.latestTold, access->position);
    } else if (graph_.positionOf(access->source) < location.latestTold) {
      timeline_.staleReads.push_back(
          {graph_.stampOf(*access), graph_.writeAt(access->action.location, location.latestTold)});
    }
  }

  const DiagnosticContext& context_;
  const Graph& graph_;
  std::map<ThreadId, std::deque<StepIndex>> untold_;
  std::map<LocationId, Location> locations_;
  std::vector<bool> told_;
  std::set<std::uint64_t> returned_;  // a client's calls
  Timeline timeline_;
};

// All steps but `last` and those that follow from it.
std::vector<StepIndex> stepsApartFrom(const DiagnosticContext& context,
                                      std::optional<StepIndex> last) {
  std::vector<StepIndex> steps;
  std::map<ThreadId, StepIndex> droppedFrom;
  const auto isDropped = [&](Stamp event) {
    const std::optional<StepIndex> step = context.stepOf(event);
    const auto from = step ? droppedFrom.find(context.steps()[*step].thread) : droppedFrom.end();
    return from != droppedFrom.end() && *step >= from->second;
  };
  for (StepIndex index = 0; index < context.steps().size(); index++) {
    const ThreadId thread = context.steps()[index].thread;
    const Event* event = context.eventOf(index);
    const bool joinsDropped = event != nullptr && event->action.kind == Kind::Join &&
                              droppedFrom.contains(event->action.otherThread());
    if (index == last || joinsDropped || isDropped(context.spawnOf(thread)) ||
        (event != nullptr && isDropped(event->source))) {
      droppedFrom.try_emplace(thread, index);
    }
    if (!droppedFrom.contains(thread)) steps.push_back(index);
  }
  return steps;
}

}  // namespace

Timeline arrangeTimeline(const DiagnosticContext& context, std::optional<StepIndex> last) {
  Timeline timeline = Arranger(context, stepsApartFrom(context, last)).run();
  if (last) timeline.steps.push_back(*last);
  return timeline;
}

}  // namespace heddle::runtime
