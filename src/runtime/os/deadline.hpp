// The timespec arguments of timed waits.
#pragma once

#include <cerrno>
#include <ctime>

#include "runtime/memory/plain.hpp"
#include "runtime/os/clock.hpp"

namespace heddle::runtime {

inline bool isValidTime(const timespec* time) {
  const long nanoseconds = load(&time->tv_nsec);
  return nanoseconds >= 0 && nanoseconds < kSecond;
}

// The kernel can time a wait by no other.
constexpr bool isClockForWaits(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC;
}

inline Nanoseconds timeOf(const timespec* time) {
  return toNanoseconds(load(&time->tv_sec), load(&time->tv_nsec));
}

// The error number for a timed call that would have blocked.
inline int timeOut(const timespec* deadline) {
  if (!isValidTime(deadline)) return EINVAL;
  advanceClockTo(timeOf(deadline));
  return ETIMEDOUT;
}

}  // namespace heddle::runtime
