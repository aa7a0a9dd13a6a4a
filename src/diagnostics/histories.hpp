// Puts into words the findings about a data structure's generated client.
#pragma once

#include "diagnostics/context.hpp"

namespace heddle::runtime {

// For Verdict::NotLinearizable.
void explainHistory(DiagnosticContext& context, const Fault& fault, report::Finding& finding);
// Adds the client's calls to any finding about it. The finding must have its trace already.
void addHistory(const DiagnosticContext& context, const Fault& fault, report::Finding& finding);

}  // namespace heddle::runtime
