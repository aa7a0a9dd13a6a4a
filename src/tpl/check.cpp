#include "tpl/check.hpp"

#include <fmt/core.h>

#include <chrono>

#include "base/memory_cap.hpp"
#include "explore/search.hpp"
#include "litmus/race.hpp"
#include "report/bounds.hpp"
#include "report/input_file.hpp"
#include "report/print.hpp"
#include "tpl/findings.hpp"
#include "tpl/interpreter.hpp"
#include "tpl/parser.hpp"

namespace heddle::tpl {
namespace {

constexpr std::uint64_t kDefaultUnroll = 4;

class Checker final : public Program {
 public:
  Checker(const Source& source, const std::string& file, const Settings& settings)
      : source_(source),
        file_(file),
        settings_(settings),
        unroll_(settings.unroll == 0 ? kDefaultUnroll : settings.unroll),
        interpreter_(source, unroll_, settings.search.maxEvents) {}

  report::Result explore() {
    const auto start = std::chrono::steady_clock::now();
    Search explorer(*this, settings_.search);
    explorer.pauseWhen([&] { return memory_.isReached(); });
    const SearchResult search = explorer.run();
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
    result_.exploreSeconds = elapsed.count();
    result_.model = settings_.search.model;
    result_.executions = search.executions;
    result_.blocked = search.blocked;
    if (search.end != SearchResult::End::Halted) addCuts(search);
    if (!result_.findings.empty()) result_.verdict = result_.findings[0].verdict;
    return std::move(result_);
  }

  [[nodiscard]] std::uint32_t roots() const override { return source_.threads.size(); }

  // A run that ends early is still the start of an execution, so its faults count.
  RunEnd run(Execution& execution) override {
    const bool isWhole = interpreter_.run(execution);
    Narrator narrator(source_, file_, execution.graph());
    std::optional<report::Finding> finding = findFault(execution.graph(), narrator);
    if (report::wantsGraphs(settings_) && (isWhole || finding)) {
      result_.graphs.push_back(narrator.record());
      result_.graphs.back().failing = finding.has_value();
    }
    if (!finding) return isWhole ? RunEnd::Complete : RunEnd::Discarded;
    result_.findings.push_back(std::move(*finding));
    return RunEnd::Halt;
  }

 private:
  std::optional<report::Finding> findFault(const Graph& graph, Narrator& narrator) {
    if (const std::optional<litmus::Race> race = litmus::findRace(graph)) {
      return narrator.race(*race->earlier, *race->later);
    }
    if (settings_.robustness) {
      if (const auto found = robustness_.findViolation(graph)) return narrator.violation(*found);
    }
    if (interpreter_.fault()) return narrator.localFault(*interpreter_.fault());
    return std::nullopt;
  }

  void addCuts(const SearchResult& search) {
    const auto add = [&](std::string message) -> report::Finding& {
      result_.findings.push_back({.verdict = Verdict::Incomplete, .message = std::move(message)});
      return result_.findings.back();
    };
    if (const Instruction* loop = interpreter_.cutLoop()) {
      report::Finding& finding = add("a loop may run for longer than was explored");
      finding.labels = {{placeIn(file_, loop->position)}};
      finding.help = fmt::format(
          "the bounds are {} (--unroll) and {} a thread (--max-events); `heddle robust` needs none",
          report::counted(unroll_, "iteration"),
          report::counted(settings_.search.maxEvents, "step"));
    }
    if (search.pruned != 0) add(report::describePreemptionBound(settings_.search));
    if (search.end == SearchResult::End::Bounded) {
      add(report::describeExecutionBound(settings_.search));
    } else if (search.end == SearchResult::End::Paused) {
      add(memory_.describe());
    } else if (search.end == SearchResult::End::TimedOut) {
      add(fmt::format("the time limit of {} s ended the search", settings_.search.timeoutSeconds));
    }
  }

  const Source& source_;
  const std::string& file_;
  const Settings& settings_;
  MemoryCap memory_{settings_.maxMemoryMiB};
  std::uint64_t unroll_;
  Interpreter interpreter_;
  analyses::RobustnessCheck robustness_;
  report::Result result_;
};

}  // namespace

report::Result explore(const Source& source, const std::string& file, const Settings& settings) {
  return Checker(source, file, settings).explore();
}

report::Result resultOf(const SyntaxError& error, const std::string& file,
                        const Settings& settings) {
  return {.verdict = Verdict::Error,
          .model = settings.search.model,
          .findings = {{.message = error.what(), .labels = {{placeIn(file, error.position)}}}}};
}

int check(const std::string& file, const Settings& settings) {
  try {
    return report::print(explore(parse(report::readInput(file)), file, settings), settings);
  } catch (const SyntaxError& error) {
    return report::print(resultOf(error, file, settings), settings);
  }
}

}  // namespace heddle::tpl
