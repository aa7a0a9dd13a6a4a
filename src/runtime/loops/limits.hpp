// Loops that do not end: --unroll, and the limits on one execution.
//
// A loop whose state never repeats shows itself by an execution that hits a limit, or by going
// round again and again on old values. It is then *open*: it gets a small bound, and the search
// starts again. The bound doubles for as long as the search meets it. Bugs in early iterations are
// found first, and the verdict is ok only if some search ends without meeting the bound.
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
void addCutAt(Address site, std::string message);

// The loop may need ever more searches. Unless they come to an end, this is why the verdict is not
// ok.
void noteOpenLoop(Cut cut);
// When a search has ended. Returns whether it must start again, with a larger bound.
[[nodiscard]] bool deepenSearch();

[[nodiscard]] bool loopsAreBounded();
[[nodiscard]] bool hasHitLimit();
[[nodiscard]] std::vector<Cut> cuts();

constexpr double kMaxSecondsInOneRun = 10;

void attachLimits(Observers& observers);

}  // namespace heddle::runtime
