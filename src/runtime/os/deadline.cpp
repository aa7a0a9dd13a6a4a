#include "runtime/os/deadline.hpp"

#include <cstring>

#include "runtime/memory/plain.hpp"
#include "runtime/time/arithmetic.hpp"
#include "runtime/time/decisions.hpp"
#include "runtime/time/stamps.hpp"

namespace heddle::runtime {

using namespace time;  // NOLINT(google-build-using-namespace)

namespace {

// A field that is not followed only chooses a pause, and is taken to be in range.
bool holds(Term test) { return !isNumber(test) || decide(test); }

std::optional<Timeout> loadTime(const timespec* time, std::optional<Clock> clock,
                                bool mayBeNegative) {
  const Term seconds = loadField(&time->tv_sec);
  const Term nanoseconds = loadField(&time->tv_nsec);
  const bool isValid = holds(both(nanoseconds, atLeast(constant(kSecond - 1), nanoseconds))) &&
                       (mayBeNegative || holds(seconds));
  if (!isValid) return std::nullopt;
  return Timeout{joinFields(seconds, nanoseconds), clock};
}

}  // namespace

Term loadField(const void* address, std::uint64_t size) {
  const Term stamp = takeStamp(address, size);
  useBytes(address, size);
  std::int64_t bits = 0;
  std::memcpy(&bits, address, size);
  return valueIn(asTerm(stamp, bits, 8 * size), 8 * size, /*isSigned=*/true);
}

Term joinFields(Term seconds, Term nanoseconds) { return add(nanoseconds, seconds, kSecond); }

std::optional<Timeout> loadDeadline(const timespec* deadline, clockid_t clock) {
  if (!isClockForWaits(clock)) return std::nullopt;
  return loadTime(deadline, clockNamed(clock), /*mayBeNegative=*/true);
}

std::optional<Timeout> loadForKernel(const timespec* time, std::optional<Clock> clock) {
  return loadTime(time, clock, /*mayBeNegative=*/false);
}

}  // namespace heddle::runtime
