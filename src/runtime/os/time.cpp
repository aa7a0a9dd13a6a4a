// The calls that read clocks and sleep. A sleep returns at once and orders nothing.
#include <poll.h>
#include <sys/time.h>
#include <unistd.h>

#include <bit>
#include <ctime>
#include <span>

#include "runtime/os/deadline.hpp"
#include "runtime/os/model.hpp"
#include "runtime/os/time.hpp"
#include "runtime/time/arithmetic.hpp"
#include "runtime/time/decisions.hpp"
#include "runtime/time/stamps.hpp"

namespace heddle::runtime {
namespace {

using namespace time;  // NOLINT(google-build-using-namespace)

constexpr Nanoseconds kMicrosecond = 1000;
constexpr Nanoseconds kMillisecond = 1000 * kMicrosecond;

void storeField(std::int64_t* field, Term value) {
  store(field, placeholderOf(value));
  putStamp(field, sizeof *field, value);
}

void storeTime(timespec* to, Term time) {
  storeField(&to->tv_sec, floorOf(time, kSecond));
  storeField(&to->tv_nsec, modulo(time, kSecond));
}

bool isNegative(Term value) { return isNumber(value) && !decide(value); }

}  // namespace

int getTime(clockid_t name, timespec* result) {
  const std::optional<Clock> clock = clockNamed(name);
  if (!clock) return failWithErrno(EINVAL);
  storeTime(result, readClock(*clock));
  return 0;
}

HEDDLE_MODEL(int, clock_gettime)(clockid_t clock, timespec* result) {
  return getTime(clock, result);
}

HEDDLE_MODEL(int, clock_getres)(clockid_t clock, timespec* result) {
  if (!clockNamed(clock)) return failWithErrno(EINVAL);
  if (result != nullptr) store(result, {.tv_nsec = 1});
  return 0;
}

HEDDLE_MODEL(int, timespec_get)(timespec* result, int base) {
  if (base != TIME_UTC) return 0;
  storeTime(result, readClock(Clock::RealTime));
  return base;
}

HEDDLE_MODEL(int, gettimeofday)(timeval* result, struct timezone* zone) {
  if (result != nullptr) {
    const Term now = readClock(Clock::RealTime);
    storeField(&result->tv_sec, floorOf(now, kSecond));
    storeField(&result->tv_usec, floorOf(modulo(now, kSecond), kMicrosecond));
  }
  if (zone != nullptr) store(zone, {});
  return 0;
}

HEDDLE_MODEL(time_t, time)(time_t* result) {
  const Term now = floorOf(readClock(Clock::RealTime), kSecond);
  if (result != nullptr) storeField(result, now);
  return returnTime(model_time, now);
}

HEDDLE_MODEL(clock_t, clock)() {
  return returnTime(model_clock, floorOf(readClock(Clock::Process), kSecond / CLOCKS_PER_SEC));
}

HEDDLE_MODEL(double, difftime)(time_t later, time_t earlier) {
  const Term end = takeInteger(0, later, 64, true);
  const Term seconds = subtract(end, takeInteger(1, earlier, 64, true));
  const double placeholder = difftime(later, earlier);
  giveResult(reinterpret_cast<const void*>(model_difftime),
             unlessPlain(real(times(seconds, kRealScale)), std::bit_cast<std::int64_t>(placeholder),
                         abi::kReal));
  return placeholder;
}

HEDDLE_MODEL(int, clock_nanosleep)(clockid_t name, int flags, const timespec* request) {
  const std::optional<Clock> clock = clockNamed(name);
  if (!clock || clock == Clock::Thread) return EINVAL;
  if (name == CLOCK_MONOTONIC_RAW || name == CLOCK_MONOTONIC_COARSE ||
      name == CLOCK_REALTIME_COARSE) {
    return ENOTSUP;
  }
  if (clock == Clock::Process) unsupported("a sleep that is timed by processor time");
  const std::optional<Timeout> timeout =
      loadForKernel(request, (flags & TIMER_ABSTIME) != 0 ? clock : std::nullopt);
  if (!timeout) return EINVAL;
  sleepFor(*timeout);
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
  sleepFor({times(takeInteger(0, seconds, 32, false), kSecond)});
  return 0;
}

HEDDLE_MODEL(int, usleep)(useconds_t microseconds) {
  sleepFor({times(takeInteger(0, microseconds, 32, false), kMicrosecond)});
  return 0;
}

HEDDLE_MODEL(int, sched_yield)() {
  machine.observers.threadYields();
  return 0;
}

// Programs use it to sleep, and Rust's start-up to see that the standard streams are open.
HEDDLE_MODEL(int, poll)(pollfd* entries, nfds_t count, int milliseconds) {
  const Term length = takeInteger(2, milliseconds, 32, true);
  if (isNegative(length)) unsupported("a call to `poll` without a timeout");
  for (pollfd& entry : std::span(entries, count)) {
    if (load(&entry.fd) > STDERR_FILENO || load(&entry.events) != 0) {
      unsupported("a call to `poll` that waits for a file descriptor");
    }
    store(&entry.revents, 0);
  }
  sleepFor({times(length, kMillisecond)});
  return 0;
}

HEDDLE_MODEL(int, select)
(int count, fd_set* /*readable*/, fd_set* /*writable*/, fd_set* /*failed*/, timeval* timeout) {
  if (count != 0 || timeout == nullptr) unsupported("a call to `select` that is not a sleep");
  const Term seconds = loadField(&timeout->tv_sec);
  const Term microseconds = loadField(&timeout->tv_usec);
  if (isNegative(seconds) || isNegative(microseconds)) return failWithErrno(EINVAL);
  sleepFor({joinFields(seconds, times(microseconds, kMicrosecond))});
  // Linux leaves the time that remains.
  store(&timeout->tv_sec, 0);
  store(&timeout->tv_usec, 0);
  return 0;
}

}  // namespace heddle::runtime
