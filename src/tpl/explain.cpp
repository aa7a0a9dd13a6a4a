#include "tpl/explain.hpp"

#include <algorithm>

#include "base/check.hpp"
#include "tpl/findings.hpp"
#include "tpl/states/monitor.hpp"

namespace heddle::tpl {
namespace {

struct Entry {
  Step step;
  Action action;
  bool isStale = false;
};

// A run's accesses and fences, and the fault that ends it.
struct Run {
  std::vector<Entry> entries;
  Fault fault = Fault::None;
  Step last;
};

Run replay(const Source& source, Question question, const Counterexample& counterexample) {
  const Flow flow(source);
  const Monitor monitor(source, flow, question, Watch::whole(source, question));
  std::vector<std::uint8_t> monitorState(monitor.size());
  Machine machine(source);
  Run run;
  for (std::size_t next = 0; run.fault == Fault::None;) {
    HEDDLE_CHECK(next < counterexample.steps.size());
    const Step& wanted = counterexample.steps[next];
    const ThreadState before = machine.threads[wanted.thread];
    if (before.next == wanted.instruction) next++;
    run.last = machine.run(source, wanted.thread, wanted.choice);
    run.fault = monitor.apply(monitorState, run.last);
    HEDDLE_CHECK(run.last.completes() || run.fault != Fault::None);
    const Opcode opcode = run.last.instructionIn(source).opcode;
    if ((accesses(opcode) || opcode == Opcode::Fence) && run.last.fault == Fault::None &&
        run.fault != Fault::TaintedUse) {
      run.entries.push_back(
          {run.last, actionOf(source, wanted.thread, before), run.fault == Fault::StaleAccess});
    }
  }
  if (run.fault == Fault::TaintedUse) {
    const RegisterSet misused =
        monitor.taintedOf(monitorState, run.last.thread) & run.last.instructionIn(source).uses;
    std::find_if(run.entries.rbegin(), run.entries.rend(), [&](const Entry& entry) {
      const std::uint32_t destination = entry.step.instructionIn(source).destination;
      return entry.step.thread == run.last.thread && destination != kNone && misused[destination];
    })->isStale = true;
  }
  return run;
}

// Keeps what every equivalent interleaving has before the last step.
void dropUnrelated(Run& run) {
  std::bitset<kMostThreads> threads;
  threads.set(run.last.thread);
  LocationSet accessed;
  LocationSet written;
  std::vector<Entry> kept;
  for (; !run.entries.empty(); run.entries.pop_back()) {
    const Entry& entry = run.entries.back();
    const bool isAccess = entry.action.kind != Kind::Fence;
    const std::uint32_t location = indexOf(entry.action.location);
    const bool conflicts = isAccess && (entry.step.writes ? accessed : written)[location];
    if (!threads[entry.step.thread] && !conflicts) continue;
    threads.set(entry.step.thread);
    if (isAccess) accessed.set(location);
    if (entry.step.writes) written.set(location);
    kept.push_back(entry);
  }
  run.entries.assign(kept.rbegin(), kept.rend());
}

// A thread that may read some stale write may read any later one too, so this takes the newest that
// suits.
Stamp staleWriteFor(const Source& source, const Graph& graph, const Entry& entry) {
  const Opcode opcode = entry.step.instructionIn(source).opcode;
  const LocationId location = entry.action.location;
  for (std::uint32_t position = graph.location(location).writes.size();; position--) {
    HEDDLE_CHECK(position > 0);
    const Stamp write = graph.writeAt(location, position - 1);
    const Access access{.opcode = opcode, .expected = entry.step.expected};
    const auto value = static_cast<std::uint8_t>(graph.valueOf(location, write));
    const bool isTaken = graph[graph.writeAt(location, position)].updates();
    if (access.isEnabledAt(value) && !(isTaken && access.writesOver(value))) return write;
  }
}

// Prefers an access that the graph leaves unordered. The monitor also counts those that only an
// excused load orders.
const Event& partnerInRace(const Graph& graph) {
  const Event& later = graph.last();
  const Event* partner = nullptr;
  for (std::uint32_t index = graph.size(); index-- > 0;) {
    const Event& event = graph[Stamp{index}];
    if (event.thread == later.thread || event.action.location != later.action.location ||
        !(event.writes || later.writes)) {
      continue;
    }
    if (!views::holds(graph.happensBefore(graph.stampOf(later)), event)) return event;
    if (partner == nullptr) partner = &event;
  }
  HEDDLE_CHECK(partner != nullptr);
  return *partner;
}

}  // namespace

Explanation explain(const Source& source, const std::string& file, Question question,
                    const Counterexample& counterexample) {
  Run run = replay(source, question, counterexample);
  dropUnrelated(run);

  Graph graph(source.threads.size(), question.model != Model::Rc20);
  for (std::uint32_t location = 0; location < source.locations.size(); location++) {
    graph.declare(LocationId{location}, source.locations[location].initial);
  }
  std::optional<analyses::Violation> violation;
  for (const Entry& entry : run.entries) {
    Outcome outcome;
    if (entry.action.kind != Kind::Fence) outcome.source = graph.lastWrite(entry.action.location);
    if (entry.isStale) outcome.source = staleWriteFor(source, graph, entry);
    graph.append(static_cast<ThreadId>(entry.step.thread), entry.action, outcome);
    if (!entry.isStale) continue;
    violation = analyses::RobustnessCheck().findViolation(graph);
    HEDDLE_CHECK(violation.has_value());
  }

  Narrator narrator(source, file, graph);
  Explanation explanation{.execution = narrator.record()};
  explanation.execution.failing = true;
  if (run.fault == Fault::Race) {
    explanation.finding = narrator.race(partnerInRace(graph), graph.last());
  } else if (run.fault == Fault::StaleAccess) {
    explanation.finding = narrator.violation(*violation);
  } else if (run.fault == Fault::TaintedUse) {
    explanation.finding = narrator.taintedUse(*violation, run.last);
  } else {
    explanation.finding = narrator.localFault(run.last);
  }
  return explanation;
}

}  // namespace heddle::tpl
