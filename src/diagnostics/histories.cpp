#include "diagnostics/histories.hpp"

#include <algorithm>

#include "diagnostics/causes.hpp"

namespace heddle::runtime {

void explainHistory(DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  const ClientTrace& client = *context.client();
  Timeline timeline = arrangeTimeline(context, std::nullopt);
  // What follows the last return only finds the contents, which the history shows.
  while (!timeline.steps.empty() &&
         context.steps()[timeline.steps.back()].what != TraceStep::What::Return) {
    timeline.steps.pop_back();
  }
  const Cause cause = Cause::ofOutcome(context, timeline, {fault.point});
  Focus focus;
  for (const ClientTrace::Call& call : client.calls) focus.threads.insert(call.thread);
  cause.addTo(focus, context);
  Narration narration(context, timeline, focus);
  if (const report::SourcePosition check = context.positionOf(fault.point.stack); check.isKnown()) {
    finding.labels.push_back({check, "this check fails"});
  }
  finding.why = client.why;
  cause.explainOutcome(context, narration, finding);
  finding.trace = narration.finish();
}

void addHistory(const DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  const ClientTrace& client = *context.client();
  report::History history{.before = client.before, .after = client.after};
  for (const ClientTrace::Call& call : client.calls) {
    history.calls.push_back({.thread = indexOf(call.thread),
                             .call = call.text,
                             .result = call.result,
                             .isFinished = false});
  }
  std::uint32_t tick = 0;
  for (const StepIndex index : arrangeTimeline(context, fault.point.traceStep).steps) {
    const TraceStep& step = context.steps()[index];
    if (step.what == TraceStep::What::Call) {
      history.calls[step.size].begin = ++tick;
    } else if (step.what == TraceStep::What::Return) {
      history.calls[step.size].end = ++tick;
      history.calls[step.size].isFinished = true;
    }
  }
  std::erase_if(history.calls, [](const report::History::Call& call) { return call.begin == 0; });
  for (report::History::Call& call : history.calls) {
    if (call.isFinished) continue;
    call.end = tick + 1;
    call.result.clear();
  }
  if (finding.help.empty()) finding.help = client.help;
  finding.history = std::move(history);
}

}  // namespace heddle::runtime
