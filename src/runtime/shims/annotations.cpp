// What <heddle/heddle.h> calls, and the part of GenMC's interface that means the same.
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/memory/declared.hpp"
#include "runtime/shims/goals.hpp"

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __heddle_assume(int condition) {
  if (condition != 0) return;
  noteAssumptionAt({"assume", "executions in which this assumption fails are discarded"},
                   addressOf(__builtin_return_address(0)));
  pruneIfStuck();
  stopThread(Stop::Assumption);
}

// Programs declare it with an int or a bool. The compiler widens either.
[[gnu::alias("__heddle_assume")]] void __VERIFIER_assume(int condition);

unsigned __heddle_choose(unsigned count) {
  constexpr unsigned kMostChoices = 1U << 20;
  if (count == 0) fail(heddle::Verdict::Assertion, "heddle_choose(0) has nothing to choose from");
  if (count > kMostChoices) unsupported("a choice among more than 1048576 values");
  return choose(count);
}

void __heddle_reach(const void* goal) { reachGoal(goal); }

void __heddle_statistics(const volatile void* address, std::size_t size) {
  noteAssumptionAt(
      {"statistics", "these statistics decide nothing, so each thread has a copy of its own"},
      addressOf(__builtin_return_address(0)));
  declareStatistics(reinterpret_cast<Address>(address), size);
}

void __heddle_retries_start_afresh() { assumeRetriesStartAfresh(); }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
