// The timespec and timeval arguments of sleeps and timed waits.
#pragma once

#include <cerrno>

#include "runtime/os/clock.hpp"

namespace heddle::runtime {

// The kernel can time a wait by no other.
constexpr bool isClockForWaits(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC;
}

// A signed field of a time in the program's memory.
[[nodiscard]] abi::Term loadField(const void* address, std::uint64_t size = 8);
[[nodiscard]] abi::Term joinFields(abi::Term seconds, abi::Term nanoseconds);

// Both are empty if the clock is unfit or the nanoseconds are out of range, which may be a choice.
// The C library takes negative seconds as the past, but the kernel refuses them.
[[nodiscard]] std::optional<Timeout> loadDeadline(const timespec* deadline, clockid_t clock);
[[nodiscard]] std::optional<Timeout> loadForKernel(const timespec* time,
                                                   std::optional<Clock> clock);

// The error number for a timed call that would have blocked.
[[nodiscard]] inline int giveUpAt(const std::optional<Timeout>& deadline) {
  if (!deadline) return EINVAL;
  timeOut(*deadline);
  return ETIMEDOUT;
}

}  // namespace heddle::runtime
