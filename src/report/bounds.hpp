// The sentences for a search that reached a bound. Every front end uses the same ones.
#pragma once

#include <string>

#include "explore/options.hpp"
#include "report/text.hpp"

namespace heddle::report {

// For a search that is exhausted and has no complete execution.
constexpr const char* kNoExecutionEnds =
    "no execution ends: each has a loop that waits, yet not provably for ever";

[[nodiscard]] inline std::string describeExecutionBound(const SearchOptions& options) {
  return "the search reached its bound of " + counted(options.maxExecutions, "execution") +
         " (--max-executions)";
}

[[nodiscard]] inline std::string describePreemptionBound(const SearchOptions& options) {
  return "the search left out executions that need more than " +
         counted(options.maxPreemptions, "preemption") + " (--max-preemptions)";
}

}  // namespace heddle::report
