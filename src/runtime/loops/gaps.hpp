// Loops that hold a lock at their head and give it up in between, as around a timed wait.
//
// Such a thread must not stop at the head, where it would keep the lock from all others. So its
// period runs from one unlock to the next. Its state at an unlock follows from its state at the
// head and from what it has read since, so it repeats when both of those do.
#pragma once

#include "runtime/core/observers.hpp"
#include "runtime/loops/iteration.hpp"

namespace heddle::runtime {

struct GapWatch {
  Address loop;
  Step series;          // names the unbroken run of back edges at which the state has repeated
  std::uint64_t state;  // at this head
  Iteration period;
  bool movesOn;
};

// At a head at which the state has repeated. Watches the running thread until it opens the gap.
void watchForGap(const GapWatch& watch);

void attachGaps(Observers& observers);

}  // namespace heddle::runtime
