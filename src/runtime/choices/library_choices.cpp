#include "runtime/choices/library_choices.hpp"

#include <future>

#include "runtime/choices/uncounted.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"

namespace heddle::runtime {
namespace {

const RunState<bool> hasFailedSpuriously;

struct Tries {
  int spared = 0;  // calls of std::lock under way
  bool hasFailed = false;
};
const PerThread<Tries> tries;

enum class Deferred : std::uint8_t { NoneYet, Latest, OnlyOne, AllFromOne };
const PerThread<Deferred> deferred;

bool mayChoose() {
  if (machine.settings.libraryChoices) return !machine.observers.isUndisturbed();
  noteAssumption(
      {"no-library-choices",
       "no try fails spuriously, and `std::async` starts a thread (--no-library-choices)"});
  return false;
}

bool defersTask() {
  if (!mayChoose()) return false;
  if (*deferred == Deferred::NoneYet) {
    if (choose(2) == 0) return false;
    *isUncounted = true;
    *deferred = Deferred::Latest;
    return true;
  }
  if (*deferred == Deferred::Latest) {
    const bool goesOn = choose(2) != 0;
    *deferred = goesOn ? Deferred::AllFromOne : Deferred::OnlyOne;
  }
  return *deferred == Deferred::AllFromOne;
}

}  // namespace

bool tryFailsSpuriously() {
  if (!machine.concurrent || tries->spared != 0 || tries->hasFailed || !mayChoose()) return false;
  const auto tag = static_cast<std::uint8_t>(Operation::SpuriousFailure);
  if (perform({.operand = 2, .kind = Kind::Choice, .weak = true, .tag = tag}).value == 0)
    return false;
  // No revisit removes a choice that is not at its first outcome, so this run could only lead to
  // others with both failures.
  if (std::exchange(*hasFailedSpuriously, true)) {
    machine.execution->abandon();
    stopThread(Stop::Duplicate);
  }
  tries->hasFailed = *isUncounted = true;
  addToLog(LogEntry::What::Change);
  return true;
}

// For compile/support/include and compile/libraries/cxx_headers.cpp.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

bool __heddle_try_fails_spuriously() { return tryFailsSpuriously(); }

void __heddle_spare_tries(int change) { tries->spared += change; }

std::launch __heddle_launch_policy(std::launch policy) {
  const bool isOpen = policy == (std::launch::async | std::launch::deferred);
  return isOpen && defersTask() ? std::launch::deferred : policy;
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace heddle::runtime
