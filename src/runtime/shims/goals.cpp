#include "runtime/shims/goals.hpp"

#include <fmt/core.h>
#include <heddle/heddle.h>

#include <algorithm>
#include <cstring>

#include "runtime/core/shared_state.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/heap.hpp"

namespace heddle::runtime {
namespace {

const Note<std::vector<Address>> reached("goals", mergeLists<Address>);
const RunState<RunList<Address>> reachedInRun;

// A goal in a header or a template has a record for each copy, and reaching any of them will do.
bool includes(std::span<const Address> goals, const heddle_goal& goal) {
  return std::ranges::any_of(goals, [&](Address record) {
    const auto* other = pointerTo<const heddle_goal>(record);
    return other == &goal ||
           (other->line == goal.line && std::strcmp(other->file, goal.file) == 0 &&
            std::strcmp(other->name, goal.name) == 0);
  });
}

}  // namespace

void reachGoal(const void* record) {
  const auto* goal = static_cast<const heddle_goal*>(record);
  if (!includes(*reachedInRun, *goal)) reachedInRun->push(addressOf(goal));
}

void settleGoals(bool runCounts) {
  if (!runCounts) return;
  for (const Address goal : *reachedInRun) {
    if (!includes(*reached, *pointerTo<const heddle_goal>(goal))) reached->push_back(goal);
  }
}

std::vector<std::string> findMissedGoals() {
  std::vector<std::string> missed;
  for (const abi::Global& global : globals()) {
    if (global.variable == nullptr ||
        std::strcmp(global.variable->name, "heddle_goal_record") != 0) {
      continue;
    }
    const auto& goal = *static_cast<const heddle_goal*>(global.address);
    if (!includes(*reached, goal)) {
      missed.push_back(
          fmt::format("no execution reaches \"{}\", at {}:{}", goal.name, goal.file, goal.line));
    }
  }
  return missed;
}

}  // namespace heddle::runtime
