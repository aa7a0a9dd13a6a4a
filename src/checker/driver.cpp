#include "checker/driver.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "checker/branching.hpp"
#include "modes/google_test/google_test.hpp"
#include "report/bounds.hpp"
#include "runtime/choices/inputs.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/loops/ways_out.hpp"
#include "runtime/memory/snapshots.hpp"
#include "runtime/shims/goals.hpp"
#include "workers/clock.hpp"
#include "workers/teamwork.hpp"

namespace heddle::runtime {
namespace {

using workers::Outcome;
using workers::SavedFile;

// Once a loop is open, all further searches together go on for no longer than this.
constexpr double kSecondsAfterLimit = 5;

const Note<bool> sawFailedAssumption("failed-assumption", mergeBits<bool>);

workers::Origin searchOrigin() { return currentOrigin(SavedFile::Kind::Resume); }

workers::Membership joinClusterIfAny() {
  if (!workers::wantsCluster(machine.settings)) return {};
  const std::filesystem::path library = runtimeLibraryPath();
  return workers::joinCluster(library.parent_path(),
                              workers::hashOfSearch(searchOrigin(), machine.settings, true));
}

[[noreturn]] void serveAsRank(CheckedProgram& program, std::unique_ptr<workers::Link> link) {
  const Settings& settings = machine.settings;
  workers::Worker worker(program, settings.search, settings.seed);
  workers::serveAsRank(worker, std::move(link), settings);
  _exit(0);
}

void checkCoverage(Reporter& reporter, const workers::Tally& tally) {
  std::vector<std::string> missed = findMissedGoals();
  if (!hasFirstInputs()) missed.clear();  // the first search has reached them
  // One executable holds the goals of all its tests.
  if (isGoogleTest()) {
    for (const std::string& goal : missed)
      addAssumption({"goal-of-other-test", goal + ", which is for another test"});
    missed.clear();
  }
  if (!missed.empty()) {
    reporter.addFault({.verdict = Verdict::Assertion, .message = missed.front()}, Graph(1, false),
                      {});
  } else if (tally.executions == 0 && *sawFailedAssumption) {
    noteAssumption(report::kAssumedAway);
  } else if (tally.executions == 0) {
    reporter.addCut(report::kNoExecutionEnds, {});
  }
}

// A hang has no way out only if the whole search shows none.
bool needsAnotherSearch(const Outcome& outcome) {
  if (outcome.end != Outcome::End::Finished) return false;
  const bool isWhole =
      machine.settings.shards == 0 && describeShortfalls(outcome, machine.settings).empty();
  return deepenSearch() || (isWhole && cuts().empty() && confirmHang());
}

}  // namespace

void noteFailedAssumption() { *sawFailedAssumption = true; }

Driver::Driver(CheckedProgram& program, Reporter& reporter)
    : program_(program),
      reporter_(reporter),
      checkpoint_(program, reporter),
      start_(workers::now()),
      models_(program, reporter, checkpoint_, [this] { return timeLeft(); }),
      resumeFile_(machine.settings.resumeFile) {}

SearchResult Driver::run() {
  if (models_.checkModels()) return models_.conclude(runAfterStartUp());
  return models_.conclude({.end = SearchResult::End::Halted});
}

SearchResult Driver::runAfterStartUp() {
  const bool hasStartUpFailed = runOutcome().fault.has_value();
  if (!hasStartUpFailed) {
    endStartUpTrace();
    setFirstSnapshot();
    machine.concurrent = true;
  }
  workers::Membership cluster = joinClusterIfAny();
  if (cluster.link) serveAsRank(program_, std::move(cluster.link));
  if (hasStartUpFailed) return reportStartUpFault();
  if (!checkpoint_.replay()) return search(cluster.pool.get());
  checkpoint_.settle(std::nullopt);
  return {.end = SearchResult::End::Halted};
}

void Driver::cleanUp() { resumeFile_.cleanUp(); }

double Driver::timeLeft() {
  const double timeout = machine.settings.search.timeoutSeconds;
  if (timeout <= 0 && !hasHitLimit()) return timeout;
  if (hasHitLimit())
    endOfOpenSearch_ = std::min(endOfOpenSearch_, workers::now() + kSecondsAfterLimit);
  const double end = timeout > 0 ? std::min(start_ + timeout, endOfOpenSearch_) : endOfOpenSearch_;
  return std::max(end - workers::now(), 1e-3);
}

SearchResult Driver::reportStartUpFault() {
  finishTrace();
  reporter_.addFault(*runOutcome().fault, Graph(1, false), trace());
  checkpoint_.settle(models_.traceToModel());
  if (machine.settings.shards != 0) reportShard({}, false);
  return {.end = SearchResult::End::Halted};
}

SearchResult Driver::search(workers::WorkerPool* pool) {
  const Settings& settings = machine.settings;
  workers::Coordinator coordinator(program_, settings, pool);
  resumeFile_.attach(coordinator, searchOrigin);
  Outcome outcome;
  for (;;) {
    outcome = coordinator.run(timeLeft(), !hasHitLimit());
    if (outcome.halt ? reportHalt(outcome) : !needsAnotherSearch(outcome)) break;
    reporter_.forgetExecutions();
    coordinator.restart();
  }
  const bool hasFailedInRun = reporter_.hasBug();
  const bool isFinished = !outcome.halt && reportEnd(outcome);
  if (settings.shards != 0) {
    reportShard(coordinator.state(), isFinished);
  } else if (isFinished) {
    checkCoverage(reporter_, outcome.tally);
  }
  reporter_.result().sharing = workers::describeSharing(coordinator.statistics());
  resumeFile_.conclude(outcome, hasFailedInRun, reporter_.result().remarks);
  checkpoint_.settle(hasFailedInRun ? outcome.halt : std::nullopt);
  return {.end = isFinished && settings.shards == 0 ? SearchResult::End::Exhausted
                                                    : SearchResult::End::Halted,
          .executions = outcome.tally.executions,
          .blocked = outcome.tally.blocked};
}

// Returns false if the search must start again.
bool Driver::reportHalt(const Outcome& outcome) {
  const workers::Halt& halt = *outcome.halt;
  const auto reason = fromBytes<HaltReason>(halt.reason);
  program_.setRefinements(halt.refinements);
  if (reason.restarts) return false;
  if (outcome.haltedGraph != nullptr) return program_.explain(*outcome.haltedGraph);
  // A limit would take as long to reach again.
  if (reason.verdict != Verdict::Incomplete) {
    const Reproduction reproduction = reproduce(program_, halt.graph);
    if (reproduction != Reproduction::Missed) return reproduction == Reproduction::Reported;
  }
  if (isBug(reason.verdict)) {
    reporter_.addCut(
        fmt::format("a worker found {}, but a replay did not; try -j 1", phraseOf(reason.verdict)),
        reason.stack);
  } else {
    reporter_.addFault(
        {.verdict = reason.verdict, .message = reason.message, .point = {.stack = reason.stack}},
        Graph(1, false), {});
  }
  return true;
}

// Returns whether nothing was left out.
bool Driver::reportEnd(const Outcome& outcome) {
  if (outcome.end == Outcome::End::Estimated) {
    reportEstimate(outcome);
    return false;
  }
  // Then the limit is the reason, and not our own timeout.
  if (hasHitLimit() && outcome.end == Outcome::End::TimedOut) return false;
  const std::vector<std::string> reasons = describeShortfalls(outcome, machine.settings);
  for (const std::string& reason : reasons) reporter_.addCut(reason, {});
  if (!reasons.empty() || !hasOpenHang()) return reasons.empty() && cuts().empty();
  reporter_.addCut("some threads may wait for each other for ever, and no way out was found", {});
  return false;
}

void Driver::reportEstimate(const Outcome& outcome) {
  report::Finding finding{.verdict = Verdict::Incomplete,
                          .message = describeShortfalls(outcome, machine.settings).front()};
  if (const std::optional<Estimate>& estimate = outcome.estimate) {
    finding.labels = findBranchingLines(program_, reporter_, estimate->branches);
    if (!finding.labels.empty()) {
      finding.help = "to shrink the test, have fewer threads or rounds reach these lines";
    }
    reporter_.result().estimate = workers::describeSize(outcome);
  }
  reporter_.result().findings.push_back(std::move(finding));
}

void Driver::reportShard(const workers::SearchState& state, bool isFinished) {
  const Settings& settings = machine.settings;
  report::Shard shard = workers::describeShard(searchOrigin(), settings, state, isFinished);
  shard.sawFailedAssumption = *sawFailedAssumption;
  shard.missedGoals = findMissedGoals();
  reporter_.result().shard = std::move(shard);
  if (isFinished) reporter_.addCut(workers::describeFinishedShard(settings), {});
}

}  // namespace heddle::runtime
