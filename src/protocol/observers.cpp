// The ready-made observers that count and collect a search's steps and executions.
#include <heddle/protocol/observers.hpp>

namespace heddle::protocol {
namespace {

// A counter for each kind of step, and then the last kind has one for each outcome.
constexpr std::array kCounters = {&StepCounts::events_added,
                                  &StepCounts::rf_choices,
                                  &StepCounts::inconsistent,
                                  &StepCounts::backward_revisits,
                                  &StepCounts::revisits_rejected,
                                  &StepCounts::threads_blocked,
                                  &StepCounts::full,
                                  &StepCounts::blocked,
                                  &StepCounts::errors,
                                  &StepCounts::nonterminating};

constexpr std::size_t counterOf(SearchStep::Kind kind) { return static_cast<std::size_t>(kind); }

}  // namespace

StepCounts CountingObserver::counts() const {
  StepCounts sums;
  for (const Shard& shard : shards_) {
    for (std::size_t counter = 0; counter < kCounters.size(); counter++) {
      sums.*kCounters[counter] += shard[counter].load(std::memory_order_relaxed);
    }
  }
  return sums;
}

void CountingObserver::add(std::size_t counter) {
  static std::atomic<std::size_t> threads = 0;
  thread_local const std::size_t thread = threads++;
  shards_[thread % shards_.size()][counter].fetch_add(1, std::memory_order_relaxed);
}

void CountingObserver::on_event_added(const GraphView&, EventId) {
  add(counterOf(SearchStep::Kind::event_added));
}
void CountingObserver::on_rf_choice(const GraphView&, EventId, std::optional<EventId>) {
  add(counterOf(SearchStep::Kind::rf_choice));
}
void CountingObserver::on_inconsistent(const GraphView&) {
  add(counterOf(SearchStep::Kind::inconsistent));
}
void CountingObserver::on_backward_revisit(const GraphView&, EventId, EventId,
                                           const std::vector<EventId>&) {
  add(counterOf(SearchStep::Kind::backward_revisit));
}
void CountingObserver::on_revisit_rejected(const GraphView&, EventId, EventId) {
  add(counterOf(SearchStep::Kind::revisit_rejected));
}
void CountingObserver::on_thread_blocked(const GraphView&, int) {
  add(counterOf(SearchStep::Kind::thread_blocked));
}
void CountingObserver::on_execution(const GraphView&, ExecutionKind outcome) {
  add(counterOf(SearchStep::Kind::execution) + static_cast<std::size_t>(outcome));
}

void RecordingObserver::on_event_added(const GraphView& graph, EventId event) {
  steps_.push_back({SearchStep::Kind::event_added, graph.copy(), event});
}
void RecordingObserver::on_rf_choice(const GraphView& graph, EventId receive,
                                     std::optional<EventId> source) {
  steps_.push_back({SearchStep::Kind::rf_choice, graph.copy(), receive, source});
}
void RecordingObserver::on_inconsistent(const GraphView& graph) {
  steps_.push_back({SearchStep::Kind::inconsistent, graph.copy()});
}
void RecordingObserver::on_backward_revisit(const GraphView& graph, EventId receive, EventId send,
                                            const std::vector<EventId>& deleted) {
  steps_.push_back({SearchStep::Kind::backward_revisit, graph.copy(), receive, send, deleted});
}
void RecordingObserver::on_revisit_rejected(const GraphView& graph, EventId receive, EventId send) {
  steps_.push_back({SearchStep::Kind::revisit_rejected, graph.copy(), receive, send});
}
void RecordingObserver::on_thread_blocked(const GraphView& graph, int process) {
  steps_.push_back({SearchStep::Kind::thread_blocked, graph.copy(), {.process = process}});
}
void RecordingObserver::on_execution(const GraphView& graph, ExecutionKind outcome) {
  steps_.push_back(
      {.kind = SearchStep::Kind::execution, .graph = graph.copy(), .outcome = outcome});
}

void CollectingObserver::on_execution(const GraphView& graph, ExecutionKind outcome) {
  executions_.push_back({outcome, graph.copy()});
}

std::vector<ExecutionGraph> CollectingObserver::graphs(ExecutionKind outcome) const {
  std::vector<ExecutionGraph> found;
  for (const Execution& execution : executions_) {
    if (execution.outcome == outcome) found.push_back(execution.graph);
  }
  return found;
}

void RenderingObserver::on_execution(const GraphView& graph, ExecutionKind outcome) {
  *stream_ << "execution " << ++count_ << ": " << render(Execution{outcome, graph.copy()}) << '\n';
}

const char* to_string(SearchStep::Kind kind) {
  constexpr std::array kNames = {"event_added",      "rf_choice",        "inconsistent",
                                 "backward_revisit", "revisit_rejected", "thread_blocked",
                                 "execution"};
  return kNames.at(static_cast<std::size_t>(kind));
}

}  // namespace heddle::protocol
