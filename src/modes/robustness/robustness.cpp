#include "modes/robustness/robustness.hpp"

#include <unistd.h>

#include "analyses/robustness.hpp"
#include "diagnostics/owners.hpp"
#include "diagnostics/symbolizer.hpp"
#include "modes/robustness/read_uses.hpp"
#include "runtime/core/call_sites.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/atomics.hpp"

namespace heddle::runtime {
namespace {

using analyses::Standing;

const PerThread<RunList<CallSite>> sitesOfSteps;  // only those of Operation::Atomic mean anything

struct KnownOwners {
  std::vector<std::optional<Owner>> bySite;
  Symbolizer* symbolizer = nullptr;
  pid_t process = 0;  // that started the symbolizer
};
const CheckState<KnownOwners> knownOwners;
const CheckState<analyses::RobustnessCheck> check;

// Only asked about an execution that is not sequentially consistent, since symbols are slow.
Owner ownerOf(const Event& access) {
  auto& [owners, symbolizer, process] = *knownOwners;
  const CallSite site = sitesOfSteps.of(access.thread)[access.step];
  if (site >= owners.size()) owners.resize(site + 1);
  if (!owners[site]) {
    // A worker must neither talk to its parent's symbolizer nor stop it.
    if (std::exchange(process, getpid()) != getpid()) symbolizer = new Symbolizer;
    owners[site] = findOwner(symbolizer->framesOf(stackOf(site)));
  }
  return *owners[site];
}

// Most such attempts never become events: they turn into a guard, or are retracted.
bool isAttemptOfWait(const Event& event) {
  return isPartOfWaiting(event) &&
         machine.graph().eventsOf(event.thread).size() == machine.thread(event.thread).idleFrom + 1;
}

// What would follow is only explored without that round.
bool dropsRound(const Thread& thread) {
  return machine.exists(thread) &&
         (thread.stop == Stop::Duplicate ||
          (thread.stop == Stop::Spinning &&
           machine.graph().eventsOf(thread.id).size() > thread.idleFrom + 1));
}

// A channel finds itself empty or full by a load just after a fence. What it loads on the way can
// only make it try again.
bool followsFence(const Event& read) {
  return read.step > 0 && machine.graph().at(read.thread, read.step - 1).action.kind == Kind::Fence;
}

Standing standingOfAtomic(const Event& access) {
  switch (ownerOf(access)) {
    case Owner::Program:
      return Standing::Own;
    case Owner::Query:
      return Standing::Query;
    case Owner::ChannelQuery:
      return followsFence(access) ? Standing::Query : Standing::Trusted;
    case Owner::SpinLock:
      return access.writes ? Standing::Own : Standing::Excused;
    case Owner::Library:
      break;
  }
  return Standing::Trusted;
}

Standing standingOf(const Event& event) {
  if (!machine.execution->hasHappened(event) || isAttemptOfWait(event) || isUnusedLoad(event))
    return Standing::Excused;
  if (!event.accesses()) return Standing::Own;
  switch (operationOf(event.action)) {
    case Operation::Atomic:
      return standingOfAtomic(event);
    case Operation::Declared:
      return Standing::Own;
    case Operation::Lock:
    case Operation::ReadLock:
    case Operation::SemaphoreWait:
      return Standing::Query;
    default:
      return Standing::Trusted;
  }
}

Standing noteStandingOf(const Event& event) {
  const Standing standing = standingOf(event);
  if (standing == Standing::Trusted) {
    noteAssumption({"library-steps",
                    "of a standard library's own steps, only what they order and answer counts"});
  }
  return standing;
}

Point pointOf(Stamp access) {
  Point point{.thread = machine.graph()[access].thread, .after = access, .atomic = true};
  if (!machine.tracing) return point;
  point.traceStep = findTraceStep([&](const TraceStep& step) {
    return step.what == TraceStep::What::Event && step.event == access;
  });
  if (point.traceStep) {
    const TraceStep& step = trace().steps[*point.traceStep];
    point.stack = step.stack;
    point.address = step.address;
    point.size = step.size;
  }
  return point;
}

void noteAccess(Action& action, Address /*address*/) {
  if (action.kind == Kind::Fence) return;
  sitesOfSteps->resize(machine.step + 1);
  sitesOfSteps->back() = currentCallSite();
}

// At the end of a run, even one that was discarded or failed. A cycle takes the place of the run's
// fault, of which it may well be the cause.
void judgeRobustness() {
  const Graph& graph = machine.graph();
  const auto waits = [](const Event& event) {
    return event.action.spins || isAttemptOfWait(event);
  };
  if (std::ranges::any_of(graph.events(), waits)) {
    noteAssumption({"wait-last-try",
                    "a loop that only repeats one access is a wait, and only its last try counts"});
  }
  if (std::ranges::any_of(machine.threads, [](const auto& one) { return dropsRound(*one); })) {
    noteAssumption({"idle-round-on-no-cycle",
                    "a round of a loop that changes nothing is on no cycle with what follows it"});
  }
  std::optional<analyses::Violation> violation = check->findViolation(graph, noteStandingOf);
  if (!violation) return;
  runOutcome().fault = {.verdict = Verdict::NotRobust,
                        .point = pointOf(violation->access),
                        .violation = std::make_shared<analyses::Violation>(std::move(*violation))};
}

}  // namespace

void attachRobustness(Observers& observers) {
  if (!machine.settings.robustness) return;
  observers.beforeAtomic.attach(noteAccess);
  observers.runEnded.attach(judgeRobustness);
}

}  // namespace heddle::runtime
