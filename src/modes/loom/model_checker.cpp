#include "modes/loom/model_checker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <unordered_set>

#include "explore/subtree.hpp"
#include "modes/loom/model.hpp"
#include "report/bounds.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/core/memory_limit.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/loops/ways_out.hpp"
#include "runtime/shims/rust/panics.hpp"

namespace heddle::runtime::loom {
namespace {

// Finding an execution again takes as many runs as came before it. This many may go on those whose
// effect another has too, which matter only to counts.
constexpr std::uint64_t kRunsForRepeats = 20'000;

std::string firstLineOf(const std::string& text) { return text.substr(0, text.find('\n')); }

// Suites name these words in `#[should_panic(expected = …)]`.
std::string_view keywordFor(Verdict verdict) {
  if (verdict == Verdict::Race) return "Causality violation";
  return verdict == Verdict::Livelock ? "Model exceeded maximum number of branches"
                                      : nameOf(verdict);
}

}  // namespace

bool ModelChecker::checkModels() {
  while (currentModel() != nullptr) {
    if (!std::exchange(hasChecked_, true)) firstRefinements_ = program_.refinements();
    std::vector<Signature> changing;
    End end = explore(changing);
    if (end == End::Exhausted || end == End::Stopped) end = carry(std::move(changing));
    if (end == End::Fatal) return false;
    returnFromModel(end == End::Failed ? failures_.back().panic : "");
  }
  return true;
}

SearchOptions ModelChecker::options() const {
  SearchOptions options = machine.settings.search;
  options.timeoutSeconds = timeLeft_();
  options.maxPreemptions = static_cast<std::uint32_t>(
      std::min<std::uint64_t>(options.maxPreemptions, currentModel()->bounds.preemptions));
  return options;
}

// Leaves memory as its last run did.
ModelChecker::End ModelChecker::search(const Observer::Visit& visit,
                                       const std::function<void()>& restart) {
  const std::size_t listed = reporter_.result().graphs.size();
  for (program_.setRefinements(firstRefinements_);; restart()) {
    reporter_.result().graphs.resize(listed);
    Observer observer(program_, visit);
    Search search(observer, options());
    search.pauseWhen(isOutOfMemory);
    latest_ = search.run();
    if (latest_.end == SearchResult::End::Halted) {
      const End end = settleHalt(observer, search.graph());
      if (end != End::Restart) return end;
    } else if (latest_.end == SearchResult::End::Exhausted && !hasHitLimit() &&
               latest_.pruned == 0 && confirmHang()) {
      continue;
    } else if (hasHitLimit()) {
      return End::Fatal;  // the limit is the reason, not the short time that is left after it
    } else if (latest_.end == SearchResult::End::Exhausted) {
      return End::Exhausted;
    } else if (latest_.end == SearchResult::End::Paused) {
      reporter_.addCut(describeMemoryLimit(), currentModel()->caller);
      return End::Fatal;
    } else {
      reporter_.addCut(latest_.end == SearchResult::End::Bounded
                           ? report::describeExecutionBound(options())
                           : fmt::format("the search reached its time limit of {:g} s (--timeout)",
                                         machine.settings.search.timeoutSeconds),
                       currentModel()->caller);
      return End::Fatal;
    }
  }
}

// The saved execution may be another model's. Whatever fails when it is run here is a failure too.
bool ModelChecker::replay() {
  const workers::SearchState* saved = checkpoint_.saved();
  if (saved == nullptr || saved->left.front().subtree.events.empty()) return false;
  const std::string refinements = program_.refinements();
  program_.setRefinements(saved->refinements);
  Observer observer(program_, [](bool) { return false; });
  Search search(observer, machine.settings.search);
  const Search::Entered entered = search.enter(saved->left.front().subtree);
  const bool halts = entered == Search::Entered::Halted ||
                     (entered == Search::Entered::Ready && search.visit() == RunEnd::Halt);
  const std::optional<Fault>& fault = runOutcome().fault;
  if (halts && fault && isBug(fault->verdict) &&
      settleHalt(observer, search.graph()) == End::Failed) {
    latest_ = {};
    return failures_.back().isReplayed = true;
  }
  program_.setRefinements(refinements);
  return false;
}

ModelChecker::End ModelChecker::settleHalt(const Observer& observer, Graph& graph) {
  if (observer.wasStopped()) return End::Stopped;
  if (runOutcome().restart) return End::Restart;
  Failure failure{.bound = observer.exceededBound(), .caller = currentModel()->caller};
  if (failure.bound.empty()) {
    const bool isFailure = isBug(runOutcome().fault->verdict);
    if (isFailure && currentModel()->logs) {
      machine.settings.printExecutions = true;
      reporter_.listFailingExecutions();
    }
    failure.halt = {.graph = {encodeEvents(graph)}, .refinements = program_.refinements()};
    if (!program_.explain(graph)) return End::Restart;
    if (!isFailure) return End::Fatal;
  }
  describe(observer, failure);
  failures_.push_back(std::move(failure));
  return End::Failed;
}

void ModelChecker::describe(const Observer& observer, Failure& failure) {
  if (!failure.bound.empty()) {
    const bool isOnBranches = observer.exceedsBranches();
    failure.panic =
        (isOnBranches ? fmt::format("{}: ", keywordFor(Verdict::Livelock)) : "") + failure.bound;
    return;
  }
  std::vector<report::Finding>& findings = reporter_.result().findings;
  const report::Finding& finding = failure.finding.emplace(std::move(findings.back()));
  findings.pop_back();
  failure.point = reporter_.lastFault();
  if (reporter_.lastPanic() == UncaughtPanic::WithText)
    failure.panic = textOfLatestPanic(failure.point.thread);
  if (!failure.panic.empty()) return;
  const char* leak = observer.leakKeyword();
  failure.panic =
      fmt::format("{}: {}", leak != nullptr ? leak : keywordFor(finding.verdict), finding.message);
}

ModelChecker::End ModelChecker::explore(std::vector<Signature>& changing) {
  const Bounds& bounds = currentModel()->bounds;
  const auto start = std::chrono::steady_clock::now();
  const CarriedMemory memory;
  struct Progress {
    std::uint64_t runs = 0;
    std::uint64_t executions = 0;
    std::uint64_t runsForRepeats = 0;
    std::unordered_set<std::uint64_t> effects;
  } progress;
  std::string reached;

  const auto visit = [&](bool isComplete) {
    progress.runs++;
    const std::chrono::nanoseconds spent = std::chrono::steady_clock::now() - start;
    if (isComplete && progress.executions >= bounds.permutations) {
      reached = fmt::format("{} (max_permutations, --max-permutations)",
                            report::counted(bounds.permutations, "execution"));
    } else if (progress.runs > 1 &&
               static_cast<std::uint64_t>(spent.count()) >= bounds.nanoseconds) {
      reached = fmt::format("{:g} s (max_duration, --max-duration-secs)",
                            static_cast<double>(bounds.nanoseconds) / 1e9);
    }
    if (!isComplete || !reached.empty()) return reached.empty();
    progress.executions++;
    const std::optional<std::uint64_t> effect = memory.effect();
    if (!effect) return true;
    const bool isNew = progress.effects.insert(*effect).second;
    if (!isNew) progress.runsForRepeats += progress.runs;
    if (isNew || progress.runsForRepeats <= kRunsForRepeats) changing.push_back(memory.signature());
    return true;
  };
  const auto restart = [&] {
    progress = {.runs = progress.runs};  // a later search repeats those too
    changing.clear();
  };
  const End end = replay() ? End::Failed : search(visit, restart);

  runs_ = progress.runs;
  total_.executions += latest_.executions;
  total_.blocked += latest_.blocked;
  if (end == End::Fatal) return end;
  if (end == End::Failed) failures_.back().losesChanges = !changing.empty() || memory.effect();
  CarriedMemory::discard();
  if (end == End::Stopped) cutShort("the model's search reached its bound of " + reached);
  if (end != End::Failed && latest_.pruned != 0)
    cutShort(report::describePreemptionBound(options()));
  if (end == End::Exhausted && latest_.pruned == 0 && progress.executions == 0) {
    wasCutShort_ = true;
    reporter_.addCut("no execution of this model ends", currentModel()->caller);
  }
  if (end != End::Failed && progress.runsForRepeats > kRunsForRepeats) {
    addAssumption({"loom-some-counts",
                   "what this model's executions count outside it is counted for only some of "
                   "those that count alike",
                   currentModel()->caller});
  }
  return end;
}

ModelChecker::End ModelChecker::carry(std::vector<Signature> changing) {
  if (!changing.empty()) {
    addAssumption(
        {"loom-outside-state",
         "what this model leaves in memory outside it does not steer its later executions",
         currentModel()->caller});
  }
  // A once cell or a flag out there may change the events on it, though not the model's own.
  auto key = &Signature::whole;
  while (!changing.empty()) {
    const CarriedMemory memory;
    std::uint64_t runs = 0;
    bool isFound = false;
    const auto visit = [&](bool isComplete) {
      const auto found =
          isComplete ? std::ranges::find(changing, memory.signature().*key, key) : changing.end();
      isFound = found != changing.end();
      if (!isFound) return ++runs <= 2 * runs_;
      changing.erase(found);
      return false;
    };
    const std::size_t listed = reporter_.result().graphs.size();
    const End end = search(visit, [] {});
    if (end == End::Fatal) return end;
    isFound ? memory.keep() : CarriedMemory::discard();
    if (end == End::Failed) {
      failures_.back().losesChanges = true;
      return end;
    }
    reporter_.result().graphs.resize(listed);
    if (!isFound && std::exchange(key, &Signature::inner) == &Signature::inner) {
      reporter_.addFault({.verdict = Verdict::Unsupported,
                          .message = "this model acts differently once its earlier executions "
                                     "have changed the memory outside it",
                          .point = {.stack = currentModel()->caller}},
                         Graph(1, false), RunRecord{});
      return End::Fatal;
    }
  }
  return End::Exhausted;
}

void ModelChecker::cutShort(const std::string& message) {
  wasCutShort_ = true;
  reporter_.addCut(message, currentModel()->caller, /*isTolerated=*/true);
}

std::optional<workers::Halt> ModelChecker::traceToModel() {
  std::vector<report::Finding>& findings = reporter_.result().findings;
  if (!reporter_.hasBug()) return std::nullopt;
  const std::string message = findings.front().message;
  const bool hasOwnHook = reporter_.lastPanic() == UncaughtPanic::WithoutText;
  if (failures_.empty() || findings.front().verdict != Verdict::Assertion ||
      !(hasOwnHook || message.ends_with(firstLineOf(failures_.back().panic)))) {
    return workers::Halt{};
  }
  Failure cause = std::move(failures_.back());
  failures_.pop_back();
  // Unless the test's harness has more to say of the panic, the cause says it all.
  if (reporter_.lastPanic() != UncaughtPanic::None) findings.clear();
  if (reporter_.wantsExecutions()) reporter_.result().graphs.pop_back();
  if (!cause.finding) {
    reporter_.addCut(cause.bound, cause.caller);
    return reporter_.hasBug() ? std::optional(workers::Halt{}) : std::nullopt;
  }
  findings.push_back(std::move(*cause.finding));
  reporter_.setLastFault(cause.point);
  if (cause.isReplayed) checkpoint_.noteReplayed();
  return cause.halt;
}

SearchResult ModelChecker::conclude(SearchResult result) {
  if (!hasChecked_) return result;
  // What follows the last model is one execution of its own, unless it has threads.
  result.executions = total_.executions + (result.executions > 1 ? result.executions : 0);
  result.blocked += total_.blocked;
  if (wasCutShort_ && reporter_.hasBug()) {
    reporter_.result().findings.front().notes.emplace_back(
        "the search of an earlier model was cut short, which may be the cause");
  }
  for (const Failure& caught : failures_) {
    if (caught.losesChanges) {
      addAssumption({"loom-failed-changes",
                     "the test does not depend on what this failing model changed outside it",
                     caught.caller});
    }
    if (!caught.finding) {
      reporter_.addCut(caught.bound + ", and the test catches that", caught.caller,
                       /*isTolerated=*/true);
    } else {
      result.executions++;
      addAssumption({"loom-expected-failure",
                     fmt::format("the test expects this model to fail as it does ({}: {})",
                                 nameOf(caught.finding->verdict), caught.finding->message),
                     caught.caller});
    }
  }
  return result;
}

}  // namespace heddle::runtime::loom
