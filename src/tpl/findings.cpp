#include "tpl/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "analyses/robustness_report.hpp"

namespace heddle::tpl {
namespace {

constexpr std::uint64_t kLastSteps = 40;

std::string quote(const Instruction& instruction) {
  return fmt::format("line {}: {}", instruction.position.line, instruction.text);
}

}  // namespace

void Narrator::complete(const Event& event, report::EventRecord& record) const {
  if (event.action.kind == Kind::End) return;
  record.position = placeIn(file_, instructionOf(source_, event).position);
  if (event.accesses()) record.location = source_.locations[indexOf(event.action.location)].name;
}

report::ExecutionRecord Narrator::record() const {
  report::ExecutionRecord execution = report::recordExecution(
      graph_, [&](const Event& event, report::EventRecord& record) { complete(event, record); });
  for (report::ThreadRecord& thread : execution.threads) {
    thread.function = source_.threads[thread.id].name;
  }
  return execution;
}

bool Narrator::isWorthTelling(const Event& event) const {
  if (event.action.kind != Kind::Fence) return event.accesses() && !event.blocked;
  // An SC fence is three instructions, and the update in the middle speaks for them.
  const std::vector<Instruction>& code = source_.threads[indexOf(event.thread)].code;
  const std::size_t site = event.action.site;
  return code[site + 1].position != code[site].position &&
         (site == 0 || code[site - 1].position != code[site].position);
}

report::Trace::Line Narrator::describe(const Event& event) const {
  const Instruction& instruction = instructionOf(source_, event);
  report::Trace::Line line{indexOf(event.thread), quote(instruction),
                           placeIn(file_, instruction.position)};
  if (!event.accesses()) return line;
  const bool showsValues = !source_.locations[instruction.location].isHidden;
  if (event.reads()) {
    line.source = lineOf(event.source);
    line.synchronises =
        line.source != 0 && graph_[event.source].thread != event.thread &&
        views::holds(graph_.happensBefore(graph_.stampOf(event)), graph_[event.source]);
    if (showsValues) line.text += " reads " + report::formatValue(graph_.valueRead(event), 1);
    if (line.source != 0) {
      line.text += fmt::format(" {} ({})", showsValues ? "from" : "follows", line.source);
    }
  }
  if (event.writes && showsValues) {
    line.text += (event.reads() ? ", writes " : " writes ") + report::formatValue(event.value, 1);
  }
  return line;
}

report::Trace Narrator::tell(std::size_t count, const std::vector<Stamp>& important) {
  const std::span<const Event> events(graph_.events().begin(), count);
  report::Trace trace;
  for (std::uint32_t thread = 0; thread < source_.threads.size(); thread++) {
    trace.threads.push_back({thread, source_.threads[thread].name});
  }
  trace.steps =
      std::ranges::count_if(events, [&](const Event& event) { return isWorthTelling(event); });
  lines_.assign(graph_.size(), 0);
  std::uint64_t left = trace.steps;
  std::uint64_t skipped = 0;
  for (const Event& event : events) {
    if (!isWorthTelling(event)) continue;
    const Stamp stamp = graph_.stampOf(event);
    if (left-- > kLastSteps && std::ranges::count(important, stamp) == 0) {
      skipped++;
      continue;
    }
    trace.lines.push_back(describe(event));
    trace.lines.back().skippedBefore = std::exchange(skipped, 0);
    lines_[indexOf(stamp)] = trace.lines.size();
  }
  return trace;
}

void Narrator::endWith(report::Finding& finding, const Step& step, const std::string& act) const {
  const Instruction& instruction = step.instructionIn(source_);
  const report::SourcePosition position = placeIn(file_, instruction.position);
  report::Trace& trace = finding.trace;
  trace.lines.push_back({step.thread, quote(instruction) + " " + act, position});
  trace.steps++;
  finding.labels.insert(finding.labels.begin(), {position, fmt::format("T{} {}", step.thread, act),
                                                 static_cast<std::uint32_t>(trace.lines.size())});
}

report::Finding Narrator::localFault(const Step& step) {
  const bool isAssertion = step.fault == Fault::Assertion;
  report::Finding finding{.verdict = isAssertion ? Verdict::Assertion : Verdict::Error,
                          .message = fmt::format("`{}` {}", step.instructionIn(source_).text,
                                                 isAssertion ? "can fail" : "can divide by zero"),
                          .trace = tell(graph_.size(), {})};
  endWith(finding, step, isAssertion ? "fails" : "divides by zero");
  return finding;
}

report::Finding Narrator::race(const Event& earlier, const Event& later) {
  report::Finding finding{
      .verdict = Verdict::Race,
      .message = fmt::format("`{}` is written {} with nothing to order the two",
                             source_.locations[indexOf(later.action.location)].name,
                             earlier.writes && later.writes ? "twice" : "and read"),
      .trace = tell(indexOf(graph_.stampOf(later)) + 1, {graph_.stampOf(earlier)})};
  for (const Event* event : {&later, &earlier}) {
    finding.labels.push_back({placeIn(file_, instructionOf(source_, *event).position),
                              fmt::format("T{} {} it, not atomically", indexOf(event->thread),
                                          event->writes ? "writes" : "reads"),
                              lineOf(graph_.stampOf(*event))});
  }
  finding.why = {fmt::format(
      "({}) does not happen before ({}): no release after the one is acquired before the other.",
      finding.labels[1].traceLine, finding.labels[0].traceLine)};
  return finding;
}

report::Finding Narrator::violation(const analyses::Violation& violation) {
  std::vector<Stamp> important{violation.stale};
  for (const analyses::Link& link : violation.cycle) important.push_back(link.to);
  report::Finding finding{.trace = tell(graph_.size(), important)};
  const auto recordOf = [&](const Event& event) {
    report::EventRecord record = report::recordEvent(graph_, event);
    complete(event, record);
    return record;
  };
  analyses::explainViolation(graph_, violation,
                             {"T", [&](Stamp stamp) { return lineOf(stamp); }, recordOf}, finding);
  return finding;
}

report::Finding Narrator::taintedUse(const analyses::Violation& violation, const Step& use) {
  report::Finding finding = this->violation(violation);
  const std::uint32_t destination = instructionOf(source_, graph_[violation.access]).destination;
  endWith(finding, use,
          fmt::format("uses that stale `{}`", source_.threads[use.thread].registers[destination]));
  finding.notes.emplace_back(
      "any mention of the register counts as a use, so the program may still be observationally "
      "robust");
  return finding;
}

}  // namespace heddle::tpl
