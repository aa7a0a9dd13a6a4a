#include "checker/native_program.hpp"

#include <utility>
#include "checker/driver.hpp"
#include "checker/ending.hpp"
#include "checker/signals.hpp"
#include "modes/loom/model.hpp"
#include "runtime/choices/uncounted.hpp"
#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/loops/loops.hpp"
#include "runtime/loops/periods.hpp"
#include "runtime/loops/ways_out.hpp"
#include "runtime/memory/declared.hpp"
#include "runtime/memory/leaks.hpp"
#include "runtime/memory/snapshots.hpp"
#include "runtime/reductions/symmetry.hpp"
#include "runtime/shims/cxx/locks.hpp"
#include "runtime/shims/goals.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"
#include "runtime/shims/rust/panics.hpp"

namespace heddle::runtime {

RunEnd NativeProgram::run(Execution& execution) {
  const bool tracing = (listsExecutions_ || wantsOutput_) && !execution.isRebuilding();
  if (tracing) beginTrace(0, 0);
  const RunEnd end = runOnce(execution, tracing);
  if (end == RunEnd::Complete && std::exchange(wantsOutput_, false)) {
    reporter_.setOutput(trace().output);
  }
  if (end == RunEnd::Complete && listsExecutions_) {
    finishTrace();
    reporter_.addExecution(execution.graph(), trace());
  }
  if (end != RunEnd::Complete) return end;
  const bool isCounted = !isUncounted.isUsed();
  RunEnd judged = clients_.judge(execution.graph());
  if (judged == RunEnd::Complete && !isCounted) judged = RunEnd::Discarded;
  if (judged != end && listsExecutions_) reporter_.result().graphs.pop_back();
  return judged;
}

// The search keeps no stacks or output, so a failing run is made again with a trace. The replay
// may schedule the threads otherwise and meet the fault from its other side.
// If the race turns out to be declared, that is a refinement and nothing is reported.
bool NativeProgram::explain(Graph& graph) {
  Fault first = *runOutcome().fault;
  beginTrace(first.point.address, first.point.size);
  if (first.verdict != Verdict::Incomplete && first.verdict != Verdict::Error) {
    replay_.begin(graph);
    runOnce(replay_, true);
    const RunOutcome& again = runOutcome();
    if (again.fault && !again.restart && again.fault->verdict != Verdict::Incomplete) {
      first = *again.fault;
    } else {
      first.point.traceStep.reset();
    }
  }
  if (first.verdict == Verdict::Race) {
    const std::optional<std::string> declaration = reporter_.declarationOf(first);
    if (declaration && declareRace(first, *declaration)) return false;
  }
  finishTrace();
  clients_.describe(first);
  reporter_.addFault(first, graph, trace());
  return true;
}

void NativeProgram::runWithTrace(Execution& execution) {
  beginTrace(0, 0);
  runOnce(execution, true);
}

RunEnd NativeProgram::runOnce(Execution& execution, bool tracing) {
  machine.execution = &execution;
  machine.run++;
  machine.tracing = tracing;
  machine.inspectsAccesses = tracing || hasDeclaredRaces();
  RunOutcome& outcome = runOutcome();
  outcome.fault.reset();
  outcome.restart = false;
  machine.observers.runBegins();
  runFromSnapshot();
  const bool isRebuilt = execution.isRebuilding() && execution.divergent() == kNoThread;
  if (isRebuilt && !outcome.fault && !outcome.restart) return RunEnd::Discarded;
  if (!outcome.restart && execution.divergent() == kNoThread) machine.observers.runEnded();
  if (learnFromSymmetry()) outcome.restart = true;
  if (outcome.fault || outcome.restart) return RunEnd::Halt;
  if (execution.divergent() != kNoThread) {
    outcome.restart = stopRetracting();
    outcome.fault = {.verdict = Verdict::Unsupported,
                     .message =
                         "a thread acted differently when an execution was replayed, so the "
                         "program depends on something that Heddle does not control",
                     .point = machine.thread(execution.divergent()).waitingAt};
    return RunEnd::Halt;
  }
  return conclude();
}

RunEnd NativeProgram::conclude() {
  if (learnFromPeriods() || learnFromSleepers()) {
    runOutcome().restart = true;
    return RunEnd::Halt;
  }
  Ending ending = classifyEnding();
  if (ending == Ending::Hung && !machine.exited) {
    const Hang hang = judgeHang();
    runOutcome().restart = hang == Hang::Restart;
    if (hang == Hang::Restart) return RunEnd::Halt;
    if (hang == Hang::Doubtful) ending = Ending::Stale;
  } else if (ending != Ending::Stale) {
    noteWaysOut();
  }
  settleGoals(ending != Ending::AssumedAway);
  if (ending == Ending::AssumedAway) noteFailedAssumption();
  if (judgePanics(ending)) return RunEnd::Halt;
  if (ending == Ending::Hung || ending == Ending::Complete) {
    runOutcome().fault = findFreedLock();
    if (!runOutcome().fault && ending == Ending::Complete)
      runOutcome().fault = findAbandonedCxxMutex();
    if (runOutcome().fault) return RunEnd::Halt;
  }
  if (ending == Ending::Hung) {
    runOutcome().fault = describeHang();
    return RunEnd::Halt;
  }
  if (ending != Ending::Complete) return RunEnd::Discarded;
  if (machine.settings.leaks) {
    if (std::vector<Region> leaks = findLeaks(loom::currentModel() != nullptr); !leaks.empty()) {
      const Point first{.thread = leaks[0].owner, .address = leaks[0].begin, .size = leaks[0].size};
      runOutcome().fault = {.verdict = Verdict::Leak, .point = first, .leaks = std::move(leaks)};
      return RunEnd::Halt;
    }
  }
  return RunEnd::Complete;
}

void NativeProgram::afterFork() { startWatchdog(); }

}  // namespace heddle::runtime
