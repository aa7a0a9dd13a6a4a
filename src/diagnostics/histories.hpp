// The findings of a generated client.
#pragma once

#include "diagnostics/context.hpp"

namespace heddle::runtime {

// For Verdict::NotLinearizable.
void explainHistory(DiagnosticContext& context, const Fault& fault, report::Finding& finding);
// For any finding whose context has a client, once it has its trace.
void addHistory(const DiagnosticContext& context, const Fault& fault, report::Finding& finding);

}  // namespace heddle::runtime
