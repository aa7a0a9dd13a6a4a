// Virtual time. Each thread has a clock, which is joined along happens-before.
#pragma once

#include <cstdint>

namespace heddle::runtime {

// Since the epoch. All of the system's clocks show the same time.
using Nanoseconds = std::int64_t;

constexpr Nanoseconds kSecond = 1'000'000'000;
constexpr Nanoseconds kStartOfTime = 1'000'000'000 * kSecond;

// Tells the program the time, which also moves it on a little.
[[nodiscard]] Nanoseconds readClock();
// Whether the running thread has read the clock, or moved it.
[[nodiscard]] bool hasUsedClock();

// These saturate, far enough below overflow for the program's own sums.
void advanceClockTo(Nanoseconds time);
void advanceClockBy(Nanoseconds duration);
[[nodiscard]] Nanoseconds toNanoseconds(std::int64_t seconds, std::int64_t nanoseconds);

}  // namespace heddle::runtime
