// Judges what one iteration of a loop did, from the running thread's write log and events.
#pragma once

#include "runtime/core/machine.hpp"
#include "runtime/os/clock.hpp"

namespace heddle::runtime {

// A loop that reads the clock gets a further round this much later, to pass any deadline.
// It is some 400 days, and stays large and positive when cut to 32 bits of any unit.
constexpr Nanoseconds kLeap = 35'434'568 * kSecond;

struct Iteration {
  bool changes = false;
  // Set in place of `changes` when the iteration read the clock, since locals may just hold times.
  // Those can be told apart after a leap.
  bool changesLocals = false;
  bool changesMoreThanTimes = false;
  int releases = 0;
  bool writes = false;   // it has a write event
  bool chooses = false;  // it has a choice or a spurious failure
  bool locks = false;    // it has one that is no write-back
  bool takesTriedLock = false;
  bool readsClock = false;
  // A lock that it gave up and took again. Others may have acted in the gap.
  LocationId gap = kNoLocation;

  [[nodiscard]] bool onlyReads() const { return !writes && !chooses; }
};

// The machine stack below `loopFrame` is dead.
[[nodiscard]] Iteration judgeIteration(Mark start, Address loopFrame);

}  // namespace heddle::runtime
