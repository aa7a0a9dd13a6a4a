// Clocks and sleeps, on virtual time. A sleep returns at once and orders nothing.
#include <poll.h>
#include <sys/time.h>
#include <unistd.h>

#include <ctime>
#include <span>

#include "runtime/os/clock.hpp"
#include "runtime/os/model.hpp"
#include "runtime/os/time.hpp"

namespace heddle::runtime {
namespace {

constexpr Nanoseconds kMicrosecond = 1000;
constexpr Nanoseconds kMillisecond = 1000 * kMicrosecond;

// A field at a time, so that a waiting loop can tell what was overwritten.
void storeTime(timespec* to, Nanoseconds time) {
  store(&to->tv_sec, time / kSecond);
  store(&to->tv_nsec, time % kSecond);
}

}  // namespace

int getTime(clockid_t clock, timespec* result) {
  if (clock > CLOCK_TAI) return failWithErrno(EINVAL);
  storeTime(result, readClock());
  return 0;
}

HEDDLE_MODEL(int, clock_gettime)(clockid_t clock, timespec* result) {
  return getTime(clock, result);
}

HEDDLE_MODEL(int, clock_getres)(clockid_t clock, timespec* result) {
  if (clock > CLOCK_TAI) return failWithErrno(EINVAL);
  if (result != nullptr) storeTime(result, 1);
  return 0;
}

HEDDLE_MODEL(int, timespec_get)(timespec* result, int base) {
  if (base != TIME_UTC) return 0;
  storeTime(result, readClock());
  return base;
}

HEDDLE_MODEL(int, gettimeofday)(timeval* result, struct timezone* zone) {
  if (result != nullptr) {
    const Nanoseconds now = readClock();
    store(&result->tv_sec, now / kSecond);
    store(&result->tv_usec, now % kSecond / kMicrosecond);
  }
  if (zone != nullptr) store(zone, {});
  return 0;
}

HEDDLE_MODEL(time_t, time)(time_t* result) {
  const time_t now = readClock() / kSecond;
  if (result != nullptr) store(result, now);
  return now;
}

HEDDLE_MODEL(clock_t, clock)() { return (readClock() - kStartOfTime) / (kSecond / CLOCKS_PER_SEC); }

HEDDLE_MODEL(int, clock_nanosleep)(clockid_t /*clock*/, int flags, const timespec* request) {
  const timespec time = load(request);
  if (time.tv_sec < 0 || time.tv_nsec < 0 || time.tv_nsec >= kSecond) return EINVAL;
  if ((flags & TIMER_ABSTIME) != 0) {
    advanceClockTo(toNanoseconds(time.tv_sec, time.tv_nsec));
  } else {
    advanceClockBy(toNanoseconds(time.tv_sec, time.tv_nsec));
  }
  return 0;
}

HEDDLE_MODEL(int, nanosleep)(const timespec* request) {
  const int error = model_clock_nanosleep(CLOCK_MONOTONIC, 0, request);
  return error == 0 ? 0 : failWithErrno(error);
}

// -1 would mean that a signal ended the sleep.
HEDDLE_MODEL(int, thrd_sleep)(const timespec* request) {
  return model_clock_nanosleep(CLOCK_REALTIME, 0, request) == 0 ? 0 : -2;
}

HEDDLE_MODEL(unsigned, sleep)(unsigned seconds) {
  advanceClockBy(seconds * kSecond);
  return 0;
}

HEDDLE_MODEL(int, usleep)(useconds_t microseconds) {
  advanceClockBy(microseconds * kMicrosecond);
  return 0;
}

HEDDLE_MODEL(int, sched_yield)() {
  machine.observers.threadYields();
  return 0;
}

// Programs use it to sleep, and Rust's start-up to see that the standard streams are open.
HEDDLE_MODEL(int, poll)(pollfd* entries, nfds_t count, int milliseconds) {
  if (milliseconds < 0) unsupported("a call to `poll` without a timeout");
  for (pollfd& entry : std::span(entries, count)) {
    if (load(&entry.fd) > STDERR_FILENO || load(&entry.events) != 0) {
      unsupported("a call to `poll` that waits for a file descriptor");
    }
    store(&entry.revents, 0);
  }
  advanceClockBy(milliseconds * kMillisecond);
  return 0;
}

HEDDLE_MODEL(int, select)
(int count, fd_set* /*readable*/, fd_set* /*writable*/, fd_set* /*failed*/, timeval* timeout) {
  if (count != 0 || timeout == nullptr) unsupported("a call to `select` that is not a sleep");
  const timeval time = load(timeout);
  if (time.tv_sec < 0 || time.tv_usec < 0) return failWithErrno(EINVAL);
  advanceClockBy(toNanoseconds(time.tv_sec + time.tv_usec / (kSecond / kMicrosecond),
                               time.tv_usec % (kSecond / kMicrosecond) * kMicrosecond));
  // Linux leaves the time that remains.
  store(&timeout->tv_sec, 0);
  store(&timeout->tv_usec, 0);
  return 0;
}

}  // namespace heddle::runtime
