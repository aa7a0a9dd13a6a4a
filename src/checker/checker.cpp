// The check as a whole. It takes the place of the executable's start-up code.
#include <dlfcn.h>
#include <fmt/core.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <utility>

#include "checker/driver.hpp"
#include "checker/ending.hpp"
#include "checker/foreign_code.hpp"
#include "checker/launch.hpp"
#include "checker/signals.hpp"
#include "diagnostics/reporter.hpp"
#include "explore/floor.hpp"
#include "modes/fixes/fix.hpp"
#include "modes/fixes/overrides.hpp"
#include "modes/lin/judge.hpp"
#include "modes/robustness/robustness.hpp"
#include "report/print.hpp"
#include "runtime/choices/inputs.hpp"
#include "runtime/choices/uncounted.hpp"
#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/loops/loops.hpp"
#include "runtime/loops/try_locks.hpp"
#include "runtime/memory/declared.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/memory/leaks.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/memory/snapshots.hpp"
#include "runtime/os/model.hpp"
#include "runtime/reductions/symmetry.hpp"
#include "runtime/shims/cxx/locks.hpp"
#include "runtime/shims/goals.hpp"
#include "runtime/shims/libc/lifecycle.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"
#include "runtime/shims/rust/panics.hpp"

namespace heddle::runtime {
namespace {

class NativeProgram : public CheckedProgram {
 public:
  explicit NativeProgram(Reporter& reporter)
      : reporter_(reporter), listsExecutions_(reporter.wantsExecutions()) {}

  [[nodiscard]] std::uint32_t roots() const override { return 1; }

  RunEnd run(Execution& execution) override {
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
  // The refinement that it may learn is that a race is declared.
  bool explain(Graph& graph) override {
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

  void runWithTrace(Execution& execution) override {
    beginTrace(0, 0);
    runOnce(execution, true);
  }

  void concludeClients() { clients_.conclude(reporter_); }

 private:
  RunEnd runOnce(Execution& execution, bool tracing) {
    machine.execution = &execution;
    machine.run++;
    machine.tracing = tracing;
    machine.inspectsAccesses = tracing || hasDeclaredRaces();
    RunOutcome& outcome = runOutcome();
    outcome.fault.reset();
    outcome.restart = false;
    resetLimits();
    runFromSnapshot();
    const bool isRebuilt = execution.isRebuilding() && execution.divergent() == kNoThread;
    if (isRebuilt && !outcome.fault && !outcome.restart) return RunEnd::Discarded;
    if (machine.settings.robustness && !outcome.restart && execution.divergent() == kNoThread)
      judgeRobustness();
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

  RunEnd conclude() {
    if (learnFromFailedTries() || learnFromSleepers()) {
      runOutcome().restart = true;
      return RunEnd::Halt;
    }
    const Ending ending = classifyEnding();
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
      if (std::vector<Region> leaks = findLeaks(); !leaks.empty()) {
        const Point first{
            .thread = leaks[0].owner, .address = leaks[0].begin, .size = leaks[0].size};
        runOutcome().fault = {.verdict = Verdict::Leak, .point = first, .leaks = std::move(leaks)};
        return RunEnd::Halt;
      }
    }
    return RunEnd::Complete;
  }

  Reporter& reporter_;
  Execution replay_;
  lin::Judge clients_{[this](Execution& execution) { return runOnce(execution, false); }};
  bool listsExecutions_;
  bool wantsOutput_ = machine.settings.showOutput;
};

class Checker {
 public:
  int run() {
    const SearchResult result = driver_.run();
    for (const Cut& cut : cuts()) reporter_.addCut(cut.message, cut.stack);
    const double searchSeconds = seconds();
    program_.concludeClients();
    if (machine.settings.timeFloor && result.end == SearchResult::End::Exhausted)
      reporter_.result().floorSeconds = timeOneRun(program_, machine.settings.search.model);
    const report::Result& conclusion = reporter_.finish(result, assumptions(), searchSeconds);
    concludeLaunch(conclusion);
    tryOtherInputs(reporter_.result(), [this] { driver_.cleanUp(); });
    addFix(reporter_);
    const int exitCode = report::print(conclusion, machine.settings);
    if (exitCode != exitCodeOf(Verdict::Error, false)) driver_.cleanUp();
    return exitCode;
  }

 private:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Reporter reporter_{machine.settings};
  NativeProgram program_{reporter_};
  Driver driver_{program_, reporter_};
};

void readSettings() {
  const char* text = std::getenv(kSettingsVariable);
  if (text == nullptr) return;
  machine.settings = decodeSettings(text);
  unsetenv(kSettingsVariable);
  if (!machine.settings.candidateFile.empty()) beginCandidateRun(machine.settings.candidateFile);
}

void checkSizeOfGlobals() {
  constexpr std::uint64_t kMostMiB = 1024;
  std::uint64_t size = 0;
  for (const Range& range : image().constant) size += range.end - range.begin;
  for (const Range& range : image().writable) size += range.end - range.begin;
  if (size <= kMostMiB << 20) return;
  throw std::runtime_error(fmt::format(
      "the program has {} MiB of global variables, and the limit is {} MiB", size >> 20, kMostMiB));
}

void setUpMemory() {
  checkSizeOfGlobals();
  mapFixed(slotBase(kImageSlots), (kSlots - kImageSlots) * kSlotSize);
  mapFixed(kCheckedBase + kCheckedSize, kCheckedSize + 65536);
  const auto markLive = [](const std::vector<Range>& ranges, std::uint8_t flags) {
    for (const Range& range : ranges) {
      for (Address address = range.begin; address < roundUp(range.end, kGranule);
           address += kGranule) {
        cellOf(address) = {.head = 0, .live = 0xff, .undefined = 0, .flags = flags};
      }
    }
  };
  markLive(image().constant, Cell::kConstant);
  markLive(image().writable, 0);
  const auto* program = static_cast<const abi::Program*>(dlsym(RTLD_DEFAULT, abi::kProgramSymbol));
  if (program == nullptr) giveUp("this executable was not built by Heddle");
  registerGlobals({program->globalsBegin, program->globalsEnd});
}

struct Start {
  MainFunction main;
  int argc;
  char** argv;
} start;

}  // namespace

void giveUp(const std::string& message) {
  fmt::print(stderr, "heddle: {}\n", message);
  _exit(exitCodeOf(Verdict::Error, false));
}

HEDDLE_MODEL(int, __libc_start_main)(MainFunction main, int argc, char** argv) try {
  readSettings();
  setUpMemory();
  installSignalHandlers();
  resetLimits();
  noteArguments(argc, argv);
  Checker checker;
  start = {main, argc, argv};
  runStartUp(
      [](void*) -> void* {
        rejectEarlyThreads();
        runProgram(start.main, start.argc, start.argv);
      },
      reinterpret_cast<Address>(main));
  const int code = checker.run();
  std::fflush(nullptr);
  _exit(code);
} catch (const std::exception& error) {
  _exit(report::printError(error.what(), machine.settings));
}

}  // namespace heddle::runtime
