// Puts a violation of robustness into words.
#pragma once

#include <functional>
#include <string_view>

#include "analyses/robustness.hpp"
#include "report/result.hpp"

namespace heddle::analyses {

// What only the front end knows.
struct Wording {
  std::string_view threadPrefix;               // "T", as in T2
  std::function<std::uint32_t(Stamp)> lineOf;  // in the trace, which must show the cycle's events
  std::function<report::EventRecord(const Event&)> recordOf;
};

// The finding already has its trace. This adds the message, the labels and the reasons.
void explainViolation(const Graph& graph, const Violation& violation, const Wording& wording,
                      report::Finding& finding);

}  // namespace heddle::analyses
