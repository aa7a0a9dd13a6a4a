#include "diagnostics/reporter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "diagnostics/findings.hpp"
#include "report/declarations.hpp"
#include "report/print.hpp"

namespace heddle::runtime {
namespace {

// One cut is enough for the verdict. A few help to find the loops.
constexpr std::size_t kMostCuts = 8;

struct Cut {
  std::string message;
  CallStack stack;
  bool isTolerated;
};

report::Finding describeCut(Symbolizer& symbolizer, const Cut& cut) {
  report::Finding finding{.verdict = Verdict::Incomplete, .message = cut.message};
  if (!cut.stack.empty()) finding.labels.push_back({symbolizer.positionOf(cut.stack), "cut here"});
  return finding;
}

}  // namespace

struct Reporter::State {
  Settings settings;
  Symbolizer symbolizer;
  report::Result result;
  std::vector<Cut> cuts;
  std::vector<report::Declaration> declarations;
  Point lastFault;
  UncaughtPanic lastPanic = UncaughtPanic::None;
};

Reporter::Reporter(const Settings& settings) : state_(std::make_unique<State>()) {
  state_->settings = settings;
  if (!settings.candidateFile.empty() && settings.racesFile.empty()) state_->symbolizer.silence();
  if (!settings.racesFile.empty())
    state_->declarations = report::readDeclarations(settings.racesFile);
}

Reporter::~Reporter() = default;

bool Reporter::wantsExecutions() const { return report::wantsGraphs(state_->settings); }

void Reporter::addExecution(const Graph& graph, const RunRecord& run) {
  state_->result.graphs.push_back(DiagnosticContext(graph, run, state_->symbolizer).record());
}

void Reporter::forgetExecutions() { state_->result.graphs.clear(); }

void Reporter::listFailingExecutions() { state_->settings.printExecutions = true; }

void Reporter::setOutput(const std::string& output) { state_->result.output = output; }

std::optional<std::string> Reporter::declarationOf(const Fault& race) {
  for (const report::Declaration& declaration : state_->declarations) {
    for (const Point* access : {&race.point, &*race.other}) {
      for (const report::Frame& frame : state_->symbolizer.framesOf(access->stack)) {
        if (declaration.matches(frame)) return declaration.text;
      }
    }
  }
  return std::nullopt;
}

void Reporter::addFault(const Fault& fault, const Graph& graph, const RunRecord& run) {
  DiagnosticContext context(graph, run, state_->symbolizer);
  if (state_->settings.wantsPicture()) context.askForPicture();
  report::Result& result = state_->result;
  result.findings.push_back(explainFault(context, fault));
  result.findings.back().output = run.output;
  result.output.clear();
  state_->lastFault = fault.point;
  state_->lastPanic = fault.panic;
  if (wantsExecutions() && isBug(fault.verdict)) {
    result.graphs.push_back(context.record());
    result.graphs.back().failing = true;
  }
}

void Reporter::addCut(const std::string& message, const CallStack& stack, bool isTolerated) {
  std::vector<Cut>& cuts = state_->cuts;
  const auto isSame = [&](const Cut& cut) { return cut.message == message && cut.stack == stack; };
  const auto alike = std::ranges::count(cuts, isTolerated, &Cut::isTolerated);
  if (std::cmp_less(alike, kMostCuts) && std::ranges::none_of(cuts, isSame))
    cuts.push_back({message, stack, isTolerated});
}

bool Reporter::hasBug() const {
  return !state_->result.findings.empty() && isBug(state_->result.findings.front().verdict);
}

const Point& Reporter::lastFault() const { return state_->lastFault; }

UncaughtPanic Reporter::lastPanic() const { return state_->lastPanic; }

void Reporter::setLastFault(const Point& point) { state_->lastFault = point; }

report::SourcePosition Reporter::positionOf(const CallStack& stack) {
  return state_->symbolizer.positionOf(stack);
}

Symbolizer& Reporter::symbolizer() { return state_->symbolizer; }

report::Result& Reporter::result() { return state_->result; }

const report::Result& Reporter::finish(const SearchResult& search,
                                       const std::vector<Assumption>& assumptions,
                                       double exploreSeconds) {
  auto& [settings, symbolizer, result, cuts, declarations, lastFault, lastPanic] = *state_;
  std::vector<report::Finding>& findings = result.findings;
  // Only a search that ran to its end can be `ok`, whether or not the runtime said why it did not.
  if (search.end != SearchResult::End::Exhausted && findings.empty() && cuts.empty()) {
    cuts.push_back({"the search stopped before its end"});
  }
  result.isTolerated = search.end == SearchResult::End::Exhausted && findings.empty() &&
                       !cuts.empty() && std::ranges::all_of(cuts, &Cut::isTolerated);
  // A bug stands, whatever was cut elsewhere.
  if (findings.empty() || !isBug(findings[0].verdict)) {
    for (const Cut& cut : cuts) findings.push_back(describeCut(symbolizer, cut));
  }
  for (const Assumption& assumption : assumptions) {
    // One line can be reached by many call stacks.
    report::addOnce(result.assumptions,
                    {assumption.text, symbolizer.positionOf(assumption.stack), assumption.id});
  }
  if (!findings.empty() && !symbolizer.trouble().empty()) {
    findings[0].notes.push_back(symbolizer.trouble());
  }

  // `heddle merge` drops the findings of a finished shard. So a shard counts as finished only if
  // its one finding is the note that it is a shard.
  if (result.shard && findings.size() != 1) result.shard->isFinished = false;
  result.verdict = findings.empty() ? Verdict::Ok : findings[0].verdict;
  result.model = settings.search.model;
  result.executions = search.executions;
  result.blocked = search.blocked;
  result.buildSeconds = settings.buildSeconds;
  result.exploreSeconds = exploreSeconds;
  return result;
}

}  // namespace heddle::runtime
