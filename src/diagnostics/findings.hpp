// Puts a fault into words.
#pragma once

#include <string>

#include "diagnostics/narration.hpp"

namespace heddle::runtime {

[[nodiscard]] report::Finding explainFault(DiagnosticContext& context, const Fault& fault);

// The parts of explainFault, each for its own verdicts.
void explainRace(DiagnosticContext& context, const Fault& fault, const Point& earlier,
                 report::Finding& finding);
void explainBadAccess(DiagnosticContext& context, const Fault& fault, report::Finding& finding);
void explainLeaks(DiagnosticContext& context, const Fault& fault, report::Finding& finding);
void explainViolation(DiagnosticContext& context, const Fault& fault, report::Finding& finding);
void explainHang(DiagnosticContext& context, const Fault& fault, report::Finding& finding);

constexpr const char* kAllocated = "allocated";  // the role of an allocation's stack

// Marks the point's source line with `text`, and lists its stack under `role`.
void showPoint(DiagnosticContext& context, const Point& point, std::string role, LineNumber line,
               std::string text, report::Finding& finding);

}  // namespace heddle::runtime
