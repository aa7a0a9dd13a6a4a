// Loops that do not end: --unroll, and the limits on one execution.
//
// When a limit is hit, the loop to blame gets a small bound and the search starts again. The
// verdict can no longer be ok, but a bug in the first few iterations is still found.
#pragma once

#include <string>
#include <vector>

#include "runtime/core/evidence.hpp"
#include "runtime/core/observers.hpp"

namespace heddle::runtime {

struct Cut {
  Address loop;
  std::string message;
  CallStack stack;
};

// From now on, an iteration that reads atomics and writes none is dropped, whatever else it does.
void assumeRetriesStartAfresh();
// From the watchdog's signal handler: one run has gone on for this long.
void onLongRun(double seconds);
// From there too: --timeout has passed. The run ends when a loop next goes round.
void onTimeout();
[[noreturn]] void failForTimeout();

// Some other part of the search is left out where the running thread is. It goes on, to look for a
// bug, but the verdict is not ok.
void addCut(std::string message);

[[nodiscard]] bool loopsAreBounded();
[[nodiscard]] bool hasHitLimit();
[[nodiscard]] const std::vector<Cut>& cuts();

constexpr double kMaxSecondsInOneRun = 10;

void attachLimits(Observers& observers);

}  // namespace heddle::runtime
