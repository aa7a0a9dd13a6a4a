#include "cli/protocol/check.hpp"

#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "base/check.hpp"
#include "protocol/engine.hpp"
#include "protocol/findings.hpp"
#include "protocol/saved_failure.hpp"
#include "report/text.hpp"
#include "workers/clock.hpp"
#include "workers/mpi_plugin.hpp"
#include "workers/origin.hpp"
#include "workers/teamwork.hpp"

namespace heddle::cli {
namespace {

using protocol::Search;
using workers::SavedFile;

constexpr const char* kOwnExecutable = "/proc/self/exe";

// With none, it is looked for as any shared library is. A relative path meant something only to the
// compiler.
std::filesystem::path findPluginFolder(const std::filesystem::path& header) {
  const std::filesystem::path folder = header.parent_path() / "../../../lib";
  std::error_code ignored;
  return header.is_absolute() && exists(folder / workers::kMpiPluginFile, ignored) ? folder : "";
}

std::string describeFaults(const protocol::Faults& faults) {
  std::vector<std::string> allowed;
  const auto add = [&](unsigned budget, const char* one, const char* many) {
    budget = std::min(budget, faults.total);
    allowed.push_back(fmt::format("{} {}", budget, budget == 1 ? one : many));
    return std::uint64_t{budget};
  };
  std::uint64_t sum = add(faults.losses, "loss", "losses");
  sum += add(faults.duplications, "duplication", "duplications");
  sum += add(faults.crashes, "crash", "crashes");
  if (sum == 0) return "Heddle adds no fault (--losses, --duplications, --crashes)";
  return fmt::format("an execution has at most {}, {} and {}{}", allowed[0], allowed[1], allowed[2],
                     faults.total < sum ? fmt::format(", and {} in all", faults.total) : "");
}

std::vector<report::Label> findBranchingLines(Search& search, const Estimate& estimate) {
  std::vector<report::SourcePosition> positions;
  for (const Subtree& branch : estimate.branches) {
    if (search.enter(branch) != Explorer::Entered::Ready || search.graphSize() == 0) continue;
    // If that is a send, the receive that it revisits is what branches.
    const messages::Event& last = search.graph().last();
    const bool revisits = last.kind == messages::Kind::Send && last.partner != messages::kNoEvent;
    const messages::Event& event = revisits ? search.graph()[last.partner] : last;
    positions.push_back(protocol::positionOf(search.machine().nodeOf(event).site));
  }
  return workers::blameLines(positions);
}

}  // namespace

ProtocolCheck::ProtocolCheck(const protocol::detail::Builder& build,
                             const ProtocolArguments& arguments)
    : build_(build),
      arguments_(arguments),
      settings_(arguments.settings),
      resumeFile_(settings_.resumeFile) {}

Search ProtocolCheck::makeSearch(protocol::ObserverList& observers) const {
  return {build_(), arguments_.rules, {.priorities = arguments_.priorities}, observers};
}

// The library is part of the executable, so one hash covers both.
workers::Origin ProtocolCheck::origin(SavedFile::Kind kind) const {
  std::error_code ignored;
  return {.program = workers::hashOfExecutable(kOwnExecutable),
          .settings = workers::decisiveSettings(settings_, kind),
          .arguments = arguments_.decisive,
          .executable = std::filesystem::read_symlink(kOwnExecutable, ignored),
          .folder = std::filesystem::current_path(ignored),
          .limits = workers::limitsOf(settings_)};
}

std::optional<report::Result> ProtocolCheck::run() {
  const double start = workers::now();
  if (!settings_.replay && !settings_.checkpointFile.empty()) {
    workers::requireReplaceable(settings_.checkpointFile);
  }
  std::ostringstream listing;
  protocol::RenderingObserver renderer(listing);
  protocol::TraceObserver tracer(settings_.subject);
  std::vector<protocol::Observer*> observers;
  if (arguments_.printsExecutions) observers.push_back(&renderer);
  if (!arguments_.traceFile.empty()) observers.push_back(&tracer);
  protocol::ObserverList list(observers);

  if (settings_.replay && replay(list)) {
    result_.checkpoint = settings_.checkpointFile;
    result_.isReplayed = true;
  } else if (arguments_.needsThreads()) {
    searchInThreads(list);
  } else if (!searchInWorkers()) {
    return std::nullopt;
  }
  result_.exploreSeconds = workers::now() - start;
  result_.output = listing.str();
  if (!arguments_.traceFile.empty()) tracer.save(arguments_.traceFile);
  conclude();
  return std::move(result_);
}

bool ProtocolCheck::replay(protocol::ObserverList& observers) {
  const std::string& path = settings_.checkpointFile;
  const SavedFile file = workers::readSavedFile(path, SavedFile::Kind::Checkpoint);
  workers::Mismatch mismatch = workers::findMismatch(file.origin, origin(file.kind), file.kind);
  if (mismatch.kind == workers::Mismatch::Kind::OtherCheck) {
    throw workers::FileError(fmt::format("`{}` is stale: {}", path, mismatch.cause));
  }
  if (mismatch.kind == workers::Mismatch::Kind::None) {
    Search search = makeSearch(observers);
    bool& traps = search.machine().processTable().trapsAtFailure;
    traps = settings_.debug;
    if (reproduce(search, file.state.left.front().subtree)) {
      if (traps) std::raise(SIGTRAP);  // no one process has failed
      return true;
    }
    mismatch.cause = "the protocol no longer repeats that failure";
  }
  workers::announceRestart(workers::describeNewSearch(path, mismatch.cause), result_.remarks);
  return false;
}

void ProtocolCheck::searchInThreads(protocol::ObserverList& observers) {
  using End = protocol::Conclusion::End;
  const bool isInOrder = arguments_.printsExecutions || !arguments_.traceFile.empty();
  const protocol::Config config{.priorities = arguments_.priorities,
                                .stop_on_error = !arguments_.keepsGoing,
                                .max_executions = settings_.search.maxExecutions,
                                .threads = isInOrder ? 1 : settings_.workers,
                                .stop_on_deadlock = !arguments_.keepsGoing,
                                .timeout = settings_.search.timeoutSeconds,
                                .faults = arguments_.rules.faults,
                                .symmetry = arguments_.rules.symmetry,
                                .max_memory_mib = settings_.maxMemoryMiB};
  protocol::Conclusion conclusion =
      exploreInThreads(build_, config, observers, arguments_.rules.maxEvents);
  const protocol::Summary& summary = conclusion.summary;
  result_.executions = summary.full;
  result_.protocol = {summary.blocked, summary.errors, summary.nonterminating, summary.exhaustive};
  result_.findings = std::move(conclusion.findings);
  if (arguments_.keepsGoing) {
    for (std::size_t index = 0; index < summary.failures.size(); index++) {
      if (summary.failures[index].saved.empty()) continue;
      result_.findings[index].notes.push_back(
          "in " + report::counted(summary.failures[index].executions, "execution"));
    }
    result_.remarks.push_back(protocol::describeCounts(summary));
  }
  if (summary.out_of_memory) addCut(MemoryCap(settings_.maxMemoryMiB).describe());
  if (conclusion.end == End::TimedOut || conclusion.end == End::Bounded) {
    const workers::Outcome outcome{.end = conclusion.end == End::TimedOut
                                              ? workers::Outcome::End::TimedOut
                                              : workers::Outcome::End::Bounded};
    for (std::string& reason : describeShortfalls(outcome, settings_)) addCut(std::move(reason));
  }
  if (!summary.failures.empty() && !summary.failures.front().saved.empty()) {
    saveCheckpoint({protocol::fromWord(summary.failures.front().saved).events});
  }
}

bool ProtocolCheck::searchInWorkers() {
  protocol::ObserverList nobody;
  Search search = makeSearch(nobody);
  const auto searchOrigin = [&] { return origin(SavedFile::Kind::Resume); };
  workers::Membership cluster;
  if (workers::wantsCluster(settings_)) {
    cluster = workers::joinCluster(findPluginFolder(arguments_.header),
                                   workers::hashOfSearch(searchOrigin(), settings_, true));
  }
  if (cluster.link) {
    workers::Worker worker(std::make_unique<protocol::Engine>(search), settings_.seed);
    workers::serveAsRank(worker, std::move(cluster.link), settings_);
    return false;
  }

  workers::Coordinator coordinator(std::make_unique<protocol::Engine>(search), settings_,
                                   cluster.pool.get());
  resumeFile_.attach(coordinator, searchOrigin);
  const workers::Outcome outcome =
      coordinator.run(settings_.search.timeoutSeconds, /*maySample=*/true);
  result_.executions = outcome.tally.executions;
  bool isFinished = false;
  if (search.trouble()) {
    result_.findings.push_back(protocol::explain(*search.trouble()));
  } else if (outcome.halt) {
    reportHalt(search, *outcome.halt);
  } else {
    isFinished = reportEnd(search, outcome);
  }
  result_.protocol->isExhaustive = isFinished && settings_.shards == 0;
  if (settings_.shards != 0) {
    result_.shard =
        workers::describeShard(searchOrigin(), settings_, coordinator.state(), isFinished);
    if (isFinished) addCut(workers::describeFinishedShard(settings_));
  }
  result_.sharing = workers::describeSharing(coordinator.statistics());
  resumeFile_.conclude(outcome, outcome.halt.has_value(), result_.remarks);
  return true;
}

void ProtocolCheck::reportHalt(Search& search, const workers::Halt& halt) {
  if (reproduce(search, halt.graph)) return saveCheckpoint(halt.graph);
  result_.findings.push_back(
      protocol::explain({protocol::FailureKind::divergence,
                         "a worker found a failure that a replay does not repeat: " +
                             fromBytes<protocol::Problem>(halt.reason).message}));
}

bool ProtocolCheck::reproduce(Search& search, const Subtree& graph) {
  const Explorer::Entered entered = search.enter(graph);
  const protocol::Tally before = search.tally();
  if (entered == Explorer::Entered::Mismatched) return false;
  if (entered == Explorer::Entered::Ready && search.visit() != RunEnd::Halt) return false;
  if (search.trouble()) {
    result_.findings.push_back(protocol::explain(*search.trouble()));
    return true;
  }
  result_.findings.push_back(protocol::explain(search.problem(), search.machine(), search.graph()));
  const auto added = [&](protocol::ExecutionKind kind) {
    return search.tally().of(kind) - before.of(kind);
  };
  result_.protocol = {added(protocol::ExecutionKind::blocked),
                      added(protocol::ExecutionKind::error),
                      added(protocol::ExecutionKind::nonterminating)};
  return true;
}

// Returns whether nothing was left out.
bool ProtocolCheck::reportEnd(Search& search, const workers::Outcome& outcome) {
  const std::vector<std::string> reasons = describeShortfalls(outcome, settings_);
  for (const std::string& reason : reasons) addCut(reason);
  if (outcome.end == workers::Outcome::End::Estimated && outcome.estimate) {
    result_.findings.front().labels = findBranchingLines(search, *outcome.estimate);
    result_.estimate = workers::describeSize(outcome);
  }
  return reasons.empty();
}

void ProtocolCheck::addCut(std::string reason) {
  result_.findings.push_back({.verdict = Verdict::Incomplete, .message = std::move(reason)});
}

void ProtocolCheck::saveCheckpoint(const Subtree& graph) {
  const std::string& path = settings_.checkpointFile;
  if (path.empty()) return;
  if (settings_.replay && !settings_.reuseCheckpoint) {
    result_.checkpoint = path;
    return;
  }
  try {
    workers::writeSavedFile(
        path, {.origin = origin(SavedFile::Kind::Checkpoint), .state = {.left = {{graph}}}});
  } catch (const workers::FileError& error) {
    return result_.remarks.push_back(fmt::format("no checkpoint is saved: {}", error.what()));
  }
  result_.checkpoint = path;
  if (settings_.replay) return;
  result_.remarks.push_back(
      fmt::format("to replay it: {} --replay {}", workers::quoted(arguments_.decisive.front()),
                  workers::quoted(path.starts_with('-') ? "./" + path : path)));
}

void ProtocolCheck::conclude() {
  result_.assumptions.push_back(
      {.text = describeFaults(arguments_.rules.faults), .id = "fault-budget"});
  if (result_.findings.empty()) {
    HEDDLE_CHECK(result_.protocol->isExhaustive);
    return;
  }
  const auto gravest =
      std::ranges::max_element(result_.findings, {}, [](const report::Finding& finding) {
        return std::pair(isBug(finding.verdict), finding.verdict == Verdict::Unsupported);
      });
  std::rotate(result_.findings.begin(), gravest, gravest + 1);
  result_.verdict = result_.findings.front().verdict;
}

}  // namespace heddle::cli
