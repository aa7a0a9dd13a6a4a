#include "litmus/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "analyses/robustness_report.hpp"
#include "base/memory_cap.hpp"
#include "explore/search.hpp"
#include "litmus/interpreter.hpp"
#include "litmus/listing.hpp"
#include "litmus/parser.hpp"
#include "litmus/race.hpp"
#include "litmus/unused_loads.hpp"
#include "report/bounds.hpp"
#include "report/input_file.hpp"
#include "report/print.hpp"

namespace heddle::litmus {
namespace {

constexpr std::uint64_t kDefaultUnroll = 2;  // herd7's

report::SourcePosition placeIn(const std::string& file, Position position) {
  return {file, position.line, position.column};
}

// A race does not end the search, since herd7 lists a racy test's states too.
class Checker final : public Program {
 public:
  Checker(const LitmusTest& test, const std::string& file, const Settings& settings)
      : test_(test),
        file_(file),
        settings_(settings),
        unroll_(settings.unroll == 0 ? kDefaultUnroll : settings.unroll),
        interpreter_(test, unroll_, settings.search.maxEvents) {
    if (settings.observational) interpreter_.keepPaths();
  }

  report::Result explore() {
    const auto start = std::chrono::steady_clock::now();
    Search explorer(*this, settings_.search);
    explorer.pauseWhen([&] { return memory_.isReached(); });
    const SearchResult search = explorer.run();
    result_.exploreSeconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    result_.model = settings_.search.model;
    result_.executions = search.executions;
    result_.blocked = search.blocked;
    if (cutLoop_ && !isViolated_) {
      report::Finding& finding = addFinding(Verdict::Incomplete, *cutLoop_);
      finding.help =
          fmt::format("the bound on a loop's iterations is {}; raise it with --unroll", unroll_);
    }
    if (search.pruned != 0 && !isViolated_)
      addCut(report::describePreemptionBound(settings_.search));
    if (search.end == SearchResult::End::Bounded) {
      addCut(report::describeExecutionBound(settings_.search));
    } else if (search.end == SearchResult::End::Paused) {
      addCut(memory_.describe());
    } else if (search.end == SearchResult::End::TimedOut) {
      result_.findings.push_back(
          {.verdict = Verdict::Incomplete,
           .message = fmt::format("the time limit of {} s ended the search, so the final states "
                                  "are not known",
                                  settings_.search.timeoutSeconds)});
    } else if (search.end == SearchResult::End::Exhausted && search.pruned == 0) {
      seen_.hasCutLoop = cutLoop_.has_value();
      result_.litmus = summarise(test_, seen_);
    }
    if (test_.filter) {
      result_.assumptions.push_back(
          report::Assumption::of({"litmus-filter", "only executions that pass the filter matter"},
                                 placeIn(file_, test_.filter->position)));
    }
    if (!result_.findings.empty()) result_.verdict = result_.findings.front().verdict;
    return std::move(result_);
  }

  [[nodiscard]] std::uint32_t roots() const override { return test_.threads.size(); }

  RunEnd run(Execution& execution) override {
    interpreter_.run(execution);
    const Graph& graph = execution.graph();
    const bool isWhole = !interpreter_.crash() && !interpreter_.cutLoop();
    if (isWhole && test_.filter && !interpreter_.holds(test_.filter->proposition)) {
      return RunEnd::Discarded;
    }
    if (settings_.robustness && !isRobust(graph)) return RunEnd::Halt;
    const std::optional<Race> race = seen_.isUndefined ? std::nullopt : findRace(graph);
    if (race) reportRace(graph, *race);
    if (interpreter_.crash()) {
      addFinding(Verdict::Crash, *interpreter_.crash()).trace = traceOf(graph, runOf(graph));
    }
    const bool fails = race || interpreter_.crash();
    if (report::wantsGraphs(settings_) && (isWhole || fails)) {
      result_.graphs.push_back(record(graph));
      result_.graphs.back().failing = fails;
    }
    if (interpreter_.crash()) return RunEnd::Halt;
    if (!isWhole) {
      if (!cutLoop_) cutLoop_ = interpreter_.cutLoop();
      return RunEnd::Discarded;
    }
    state_.clear();
    for (const Observable shown : test_.shown) state_.push_back(interpreter_.finalValue(shown));
    seen_.states.insert(state_);
    (interpreter_.holds(test_.condition) ? seen_.positive : seen_.negative)++;
    return RunEnd::Complete;
  }

 private:
  void addCut(std::string message) {
    result_.findings.push_back({.verdict = Verdict::Incomplete, .message = std::move(message)});
  }

  report::Finding& addFinding(Verdict verdict, const Interpreter::Stop& stop) {
    return result_.findings.emplace_back(report::Finding{
        .verdict = verdict, .message = stop.message, .labels = {{placeIn(file_, stop.position)}}});
  }

  [[nodiscard]] report::SourcePosition positionOf(const Event& event) const {
    return placeIn(file_, instructionOf(test_, event).position);
  }
  [[nodiscard]] const Variable& locationOf(const Event& event) const {
    return test_.locations[indexOf(event.action.location)];
  }

  [[nodiscard]] report::ExecutionRecord record(const Graph& graph) const {
    report::ExecutionRecord execution =
        report::recordExecution(graph, [&](const Event& event, report::EventRecord& record) {
          if (event.action.kind != Kind::End) record.position = positionOf(event);
          if (!event.accesses()) return;
          const Variable& location = locationOf(event);
          const auto format = [&, type = location.type()](Value value) {
            return test_.format(type.narrow(static_cast<Integer>(value)), type);
          };
          record.location = location.name;
          if (event.reads()) record.read = format(graph.valueRead(event));
          if (event.writes) record.value = format(event.value);
        });
    for (report::ThreadRecord& thread : execution.threads) {
      thread.function = fmt::format("P{}", thread.id);
    }
    return execution;
  }

  using Run = std::vector<Stamp>;

  static Run runOf(const Graph& graph) {
    Run run;
    for (const Event& event : graph.events()) {
      if (event.action.kind != Kind::End) run.push_back(graph.stampOf(event));
    }
    return run;
  }

  // The number of the event's line in the run's trace.
  static std::uint32_t lineOf(const Run& run, Stamp stamp) {
    return std::ranges::find(run, stamp) - run.begin() + 1;
  }

  [[nodiscard]] report::Trace traceOf(const Graph& graph, const Run& run) const {
    const report::ExecutionRecord execution = record(graph);
    report::Trace trace;
    for (const report::ThreadRecord& thread : execution.threads) {
      trace.threads.push_back({thread.id, thread.function});
    }
    for (const Stamp stamp : run) {
      const Event& event = graph[stamp];
      const report::EventRecord& entry =
          execution.threads[indexOf(event.thread)].events[event.step];
      std::string text = report::describe(entry);
      if (entry.source) text += fmt::format(", from ({})", lineOf(run, event.source));
      trace.lines.push_back({indexOf(event.thread), text, entry.position});
    }
    trace.steps = trace.lines.size();
    return trace;
  }

  // Whether the execution is sequentially consistent. If not, it reports the violation.
  bool isRobust(const Graph& graph) {
    std::vector<std::set<Step>> unused(roots());
    for (std::uint32_t thread = 0; settings_.observational && thread < roots(); thread++) {
      unused[thread] = findUnusedLoads(test_, thread, interpreter_.pathOf(thread));
    }
    const auto violation = robustness_.findViolation(graph, [&](const Event& event) {
      return unused[indexOf(event.thread)].contains(event.step) ? analyses::Standing::Excused
                                                                : analyses::Standing::Own;
    });
    if (!violation) return true;
    const report::ExecutionRecord execution = record(graph);
    const auto recordOf = [&](const Event& event) {
      return execution.threads[indexOf(event.thread)].events[event.step];
    };
    const auto lineInRun = [&](Stamp stamp) { return lineOf(violation->run, stamp); };
    report::Finding finding{.trace = traceOf(graph, violation->run)};
    analyses::explainViolation(graph, *violation, {"P", lineInRun, recordOf}, finding);
    result_.findings.assign(1, finding);  // a race's note would speak of states that are not listed
    if (report::wantsGraphs(settings_)) result_.graphs.emplace_back(execution).failing = true;
    isViolated_ = true;
    return false;
  }

  void reportRace(const Graph& graph, Race race) {
    seen_.isUndefined = true;
    const Run run = runOf(graph);
    const auto labelOf = [&](const Event& event) {
      return report::Label{
          positionOf(event),
          fmt::format("({}) P{} {} it, {}", lineOf(run, graph.stampOf(event)),
                      indexOf(event.thread), event.writes ? "writes" : "reads",
                      event.order == Order::Plain ? "not atomically" : "atomically")};
    };
    const bool bothWrite = race.earlier->writes && race.later->writes;
    result_.findings.push_back(
        {.verdict = Verdict::Race,
         .message = fmt::format("`{}` is written {} with nothing to order the two",
                                locationOf(*race.later).name, bothWrite ? "twice" : "and read"),
         .labels = {labelOf(*race.later), labelOf(*race.earlier)},
         .notes = {"a data race is undefined behaviour, so the states above promise nothing"},
         .trace = traceOf(graph, run)});
  }

  const LitmusTest& test_;
  const std::string& file_;
  const Settings& settings_;
  MemoryCap memory_{settings_.maxMemoryMiB};
  std::uint64_t unroll_;
  Interpreter interpreter_;
  Observations seen_;
  std::vector<Integer> state_;
  std::optional<Interpreter::Stop> cutLoop_;
  analyses::RobustnessCheck robustness_;
  bool isViolated_ = false;
  report::Result result_;
};

}  // namespace

report::Result explore(std::string_view text, const std::string& file, const Settings& settings) {
  try {
    const LitmusTest test = parse(text);
    return Checker(test, file, settings).explore();
  } catch (const SyntaxError& error) {
    return {.verdict = Verdict::Error,
            .model = settings.search.model,
            .findings = {{.message = error.what(), .labels = {{placeIn(file, error.position)}}}}};
  }
}

int check(const std::filesystem::path& path, const Settings& settings) {
  return report::print(explore(report::readInput(path), path.string(), settings), settings);
}

}  // namespace heddle::litmus
