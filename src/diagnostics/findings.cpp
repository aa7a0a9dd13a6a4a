#include "diagnostics/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "diagnostics/causes.hpp"
#include "diagnostics/histories.hpp"
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kMostLegends = 8;

// An assertion, a crash, or anything else that happens at one point and is not an access.
void explainFailure(DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  const std::string act = fault.verdict == Verdict::Crash ? "crashes here" : "fails here";
  Timeline timeline = arrangeTimeline(context, fault.point.traceStep);
  const Cause cause = Cause::ofOutcome(context, timeline, {fault.point});
  Focus focus;
  if (fault.verdict == Verdict::Assertion && fault.point.traceStep) {
    timeline.steps.pop_back();  // a panic's step only marks where the trace ends
    focus.threads.insert(fault.point.thread);
  } else {
    focus.add(fault.point);
  }
  cause.addTo(focus, context);
  Narration narration(context, timeline, focus);
  const LineNumber line = narration.append(fault.point, act);
  showPoint(context, fault.point, "stack", line, nameOf(fault.point.thread) + " " + act, finding);
  cause.explainOutcome(context, narration, finding);
  finding.trace = narration.finish();
}

std::string describeLength(std::int64_t nanoseconds) {
  auto length = static_cast<double>(nanoseconds);
  for (const char* unit : {"ns", "µs", "ms"}) {
    if (length < 1000) return fmt::format("{:.4g} {}", length, unit);
    length /= 1000;
  }
  return fmt::format("{:.{}g} s", length, length < 1000 ? 4 : 10);
}

// The trace shows no time, and a test that counts on it fails for a reason that is easy to miss.
void explainDelay(DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  const auto explain = [&](const Delay& delay,
                           fmt::format_string<std::string, std::string, std::string> text) {
    std::string place = report::fileAndLine(context.positionOf(delay.point.stack));
    if (place.empty()) place = "a place without a source line";
    finding.why.push_back(fmt::format(text, nameOf(delay.point.thread), std::move(place),
                                      describeLength(delay.nanoseconds)));
  };
  const Delay* sleep = nullptr;
  for (const Delay& delay : context.delays()) {
    if (delay.isStall) {
      explain(delay, "{0} is delayed by {2} before it reads the clock at {1}.");
    } else if (sleep == nullptr || sleep->point.thread != fault.point.thread ||
               delay.point.thread == fault.point.thread) {
      sleep = &delay;
    }
  }
  if (sleep == nullptr) return;
  explain(*sleep,
          "{} sleeps or times out at {}, after {}. Another thread may be delayed for longer.");
}

bool isShown(const report::Finding& finding, const std::string& name) {
  const auto has = [&](const std::string& text) { return text.find(name) != std::string::npos; };
  return has(finding.message) || std::ranges::any_of(finding.notes, has) ||
         std::ranges::any_of(finding.trace.lines, has, &report::Trace::Line::text);
}

// Adds notes that describe the object at fault, and each name that the report made up, such as
// `block1`.
void addLegend(DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  const std::optional<Region> subject =
      fault.waiters.empty() ? regionAt(fault.point.address) : std::nullopt;
  const bool showsAllocation = !finding.stacks.empty() && finding.stacks.back().role == kAllocated;
  std::size_t count = 0;
  for (const Namer::Mention& mention : context.names().mentions()) {
    const bool isSubject = subject && subject->begin == mention.region.begin;
    if (isSubject ? showsAllocation : !mention.isInvented) continue;
    if (!isShown(finding, mention.name) || (!isSubject && count++ >= kMostLegends)) continue;
    finding.notes.push_back(
        fmt::format("`{}` is {}", mention.name, context.describe(mention.region)));
  }
}

}  // namespace

void showPoint(DiagnosticContext& context, const Point& point, std::string role, LineNumber line,
               std::string text, report::Finding& finding) {
  if (point.stack.empty()) return;
  finding.labels.push_back({context.positionOf(point.stack), std::move(text), line});
  finding.stacks.push_back(context.stackOf(std::move(role), point));
}

report::Finding explainFault(DiagnosticContext& context, const Fault& fault) {
  report::Finding finding{.verdict = fault.verdict};
  switch (fault.verdict) {
    case Verdict::Race:
      if (fault.other) {
        explainRace(context, fault, *fault.other, finding);
      } else {
        explainFailure(context, fault, finding);
      }
      break;
    case Verdict::UseAfterFree:
    case Verdict::DoubleFree:
    case Verdict::InvalidFree:
    case Verdict::OutOfBounds:
    case Verdict::Uninitialised:
      explainBadAccess(context, fault, finding);
      break;
    case Verdict::Leak:
      explainLeaks(context, fault, finding);
      break;
    case Verdict::Deadlock:
    case Verdict::Livelock:
      explainHang(context, fault, finding);
      break;
    case Verdict::NotRobust:
      if (fault.violation) explainViolation(context, fault, finding);
      break;
    case Verdict::Assertion:
    case Verdict::Crash:
      explainFailure(context, fault, finding);
      break;
    case Verdict::NotLinearizable:
      explainHistory(context, fault, finding);
      break;
    case Verdict::Ok:
    case Verdict::Error:
    case Verdict::Incomplete:
    case Verdict::Unsupported:
      showPoint(context, fault.point, "stack", 0, nameOf(fault.point.thread) + " got this far",
                finding);
      break;
  }
  if (isBug(fault.verdict)) explainDelay(context, fault, finding);
  if (!fault.message.empty()) finding.message = fault.message;
  if (finding.message.empty()) finding.message = phraseOf(fault.verdict);
  // A trace of one line says no more than the rest of the finding.
  if (finding.trace.lines.size() == 1) {
    finding.trace = {};
    for (report::Label& label : finding.labels) label.traceLine = 0;
  }
  addLegend(context, fault, finding);
  if (context.client()) addHistory(context, fault, finding);
  return finding;
}

}  // namespace heddle::runtime
