// The places that heddle_reachable marks: some execution must get to each.
#pragma once

#include <string>
#include <vector>

namespace heddle::runtime {

void reachGoal(const void* goal);
// A run that failed an assumption reaches nothing.
void settleGoals(bool runCounts);
// A sentence for each that no run has reached so far.
[[nodiscard]] std::vector<std::string> findMissedGoals();

}  // namespace heddle::runtime
