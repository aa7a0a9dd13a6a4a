// Reads the monotonic clock and processor time, in seconds.
#pragma once

#include <ctime>

namespace heddle::workers {

inline double secondsOn(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

inline double now() { return secondsOn(CLOCK_MONOTONIC); }
inline double processorTime() { return secondsOn(CLOCK_THREAD_CPUTIME_ID); }

}  // namespace heddle::workers
