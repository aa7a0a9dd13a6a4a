#include "explore/sampler.hpp"

#include "models/coherence.hpp"

namespace heddle {

Sampler::Sampler(Program& program, const SearchOptions& options)
    : program_(program),
      consistency_(options.model),
      graph_(program.roots(), alwaysSynchronises(options.model)) {}

// Some bugs need threads in lockstep and others need one to stall for long; some need one old value
// and others many. So each run first draws its own temperament.
RunEnd Sampler::run(std::uint64_t seed, std::uint64_t number) {
  random_ = Random(Random(seed).next() ^ Random(number).next() >> 1);
  turnLength_ = 1U << random_.below(8);
  redrawsAll_ = random_.below(2) == 0;
  unusualOdds_ = random_.below(4) == 0 ? 0 : 2U << random_.below(5);

  while (graph_.size() > 0) graph_.removeLast();
  threads_.clear();
  for (std::uint32_t root = 0; root < graph_.roots(); root++) {
    threads_.push_back({static_cast<ThreadId>(root), random_.next()});
  }
  execution_.begin(graph_);
  execution_.follow(*this);
  return program_.run(execution_);
}

// The thread of highest priority runs, until that or all priorities are drawn again.
ThreadId Sampler::nextThread(const Execution& execution) {
  const bool endsTurn = random_.below(turnLength_) == 0;
  const ThreadId previous = graph_.size() > 0 ? graph_.last().thread : kNoThread;
  const Thread* best = nullptr;
  for (Thread& thread : threads_) {
    if (endsTurn && (redrawsAll_ || thread.id == previous)) thread.priority = random_.next();
    if ((best == nullptr || thread.priority > best->priority) && execution.canGoOn(thread.id)) {
      best = &thread;
    }
  }
  return best != nullptr ? best->id : kNoThread;
}

// An older write to read or to follow, or a spurious failure.
std::optional<Outcome> Sampler::unusualOutcome(ThreadId thread, const Action& action) {
  const Stack<Stamp>& writes = graph_.location(action.location).writes;
  const std::uint32_t floor =
      coherenceFloor(graph_, action.location, graph_.happensBefore(graph_.latest(thread)));
  const std::uint32_t choices = writes.size() - floor + (action.weak ? 1 : 0);
  if (choices == 0) return std::nullopt;
  const std::uint32_t position = floor + random_.below(choices);
  const Stamp source = graph_.writeAt(action.location, position);

  bool isWrite = true;
  if (action.kind == Kind::Read) {
    const Value value = graph_.valueOf(action.location, source);
    if (!action.admits(value)) return std::nullopt;
    isWrite = action.writesOver(value);
  }
  const bool isLast = position == writes.size();
  if (isWrite && (isLast || graph_[writes[position]].updates())) {
    return action.weak ? std::optional(Outcome{.source = source, .spurious = true}) : std::nullopt;
  }
  return Outcome{.source = source};
}

const Event* Sampler::append(Graph& graph, ThreadId thread, const Action& action) {
  Outcome outcome = maximalOutcome(graph, action);
  if (action.kind == Kind::Spawn) {
    threads_.push_back({action.otherThread(), random_.next()});
  } else if (action.kind == Kind::Choice) {
    // Most runs that take a rare outcome are discarded, and a long one has many such choices.
    constexpr std::uint32_t kRarity = 4;
    if (!action.weak || (unusualOdds_ != 0 && random_.below(kRarity * unusualOdds_) == 0))
      outcome.choice = random_.below(static_cast<std::uint32_t>(action.operand));
  } else if (action.location != kNoLocation && unusualOdds_ != 0 &&
             random_.below(unusualOdds_) == 0) {
    if (const std::optional<Outcome> unusual = unusualOutcome(thread, action)) {
      const Event& event = graph.append(thread, action, *unusual);
      if (consistency_.allows(graph)) return &event;
      graph.removeLast();
    }
  }
  return &graph.append(thread, action, outcome);
}

}  // namespace heddle
