// Puts the finding of `heddle robust` into words.
#include "analyses/robustness_report.hpp"
#include "diagnostics/findings.hpp"

namespace heddle::runtime {

void explainViolation(DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  const analyses::Violation& violation = *fault.violation;
  Timeline timeline{.isInterleaving = false};
  for (const Stamp stamp : violation.run) {
    if (const std::optional<StepIndex> step = context.stepOf(stamp))
      timeline.steps.push_back(*step);
  }
  Focus focus;
  focus.add(context.stepOf(violation.stale));
  for (const analyses::Link& link : violation.cycle) focus.add(context.stepOf(link.to));

  Narration narration(context, timeline, focus);
  const auto lineOf = [&](Stamp stamp) {
    const std::optional<StepIndex> step = context.stepOf(stamp);
    return step ? narration.numberOf(*step) : 0;
  };
  const auto recordOf = [&](const Event& event) { return context.recordOf(event); };
  finding.trace = narration.finish();
  analyses::explainViolation(context.graph(), violation, {"T", lineOf, recordOf}, finding);
  if (!fault.point.stack.empty()) finding.stacks.push_back(context.stackOf("stale", fault.point));
}

}  // namespace heddle::runtime
