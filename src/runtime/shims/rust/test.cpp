// What compile/support/rust_harness.rs calls.
#include "runtime/shims/rust/test.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include "runtime/os/model.hpp"
#include "runtime/shims/goals.hpp"

namespace heddle::runtime {
namespace {

struct GoalOfFunction {
  const void* function;
  const void* goal;
};

const CheckState<bool> hasBegun;  // it does in every execution
const CheckState<bool> isCaptured;
struct Progress {
  bool awaitsPanic = false;
};
const PerThread<Progress> progress;

// The goals of the executable's other tests count as reached.
void excuseOthersGoals(const void* test, const GoalOfFunction* table) {
  std::size_t count = 0;
  while (table[count].function != nullptr) count++;
  const std::span pairs(table, count);
  for (const GoalOfFunction& pair : pairs) {
    const auto claimsIt = [&](const GoalOfFunction& other) {
      return other.function == test && other.goal == pair.goal;
    };
    if (std::ranges::none_of(pairs, claimsIt)) reachGoal(pair.goal);
  }
}

}  // namespace

bool isInRustTest() { return *hasBegun; }

bool capturesOutput() { return *isCaptured; }

void noteExitInTest() {
  if (*hasBegun && progress.of(ThreadId{0}).awaitsPanic) {
    fail(Verdict::Assertion, "the test should panic, and in this execution it calls `exit`");
  }
}

}  // namespace heddle::runtime

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __heddle_answer(const char* text, std::size_t size, int status) {
  std::FILE* stream = status == 0 ? stdout : stderr;
  const bool isWritten = std::fwrite(text, 1, size, stream) == size && std::fflush(stream) == 0;
  _exit(isWritten ? status : exitCodeOf(heddle::Verdict::Error, false));
}

void __heddle_test_begins(const void* function, const GoalOfFunction* table, bool shouldPanic,
                          bool captures) {
  *hasBegun = true;
  *isCaptured = captures;
  progress->awaitsPanic = shouldPanic;
  excuseOthersGoals(function, table);
}

void __heddle_test_ends() { progress->awaitsPanic = false; }
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
