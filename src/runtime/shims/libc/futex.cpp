// The `futex` system call: checks its arguments, and hands it to the queues in os/sync.hpp.
#include <fmt/core.h>
#include <linux/futex.h>

#include <cerrno>

#include "runtime/os/deadline.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/rust/sync.hpp"

namespace heddle::runtime {
namespace {

const void* queueOf(const void* word, int operation) {
  return (operation & FUTEX_PRIVATE_FLAG) != 0 ? word : sharedQueueOf(word);
}

long wait(void* word, int operation, unsigned expected, const timespec* timeout, unsigned mask,
          bool mayWakeSpuriously) {
  std::optional<Timeout> limit;
  if (timeout != nullptr) {
    const Clock clock =
        (operation & FUTEX_CLOCK_REALTIME) != 0 ? Clock::RealTime : Clock::Monotonic;
    const bool isAbsolute = (operation & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
    limit = loadForKernel(timeout, isAbsolute ? std::optional(clock) : std::nullopt);
    if (!limit) return failWithErrno(EINVAL);
  }
  const Patience patience = timeout != nullptr ? Patience::Try : Patience::Wait;
  const std::optional<FutexResult> modelled = finishRustWait(word, patience);
  switch (modelled
              ? *modelled
              : futexWait(queueOf(word, operation), expected, mask, patience, mayWakeSpuriously)) {
    case FutexResult::Woken:
      return 0;
    case FutexResult::ValueDiffers:
      return failWithErrno(EAGAIN);
    case FutexResult::TimedOut:
      break;
  }
  return failWithErrno(giveUpAt(limit));
}

}  // namespace

long futexCall(void* word, int operation, unsigned value, const void* timeout, unsigned mask,
               bool mayWakeSpuriously) {
  const int command = operation & FUTEX_CMD_MASK;
  const bool hasMask = command == FUTEX_WAIT_BITSET || command == FUTEX_WAKE_BITSET;
  if (!hasMask) mask = kAnyFutexBit;
  const bool isKnown = hasMask || command == FUTEX_WAIT || command == FUTEX_WAKE;
  if (isKnown && (operation & FUTEX_CLOCK_REALTIME) != 0 && command != FUTEX_WAIT_BITSET) {
    return failWithErrno(ENOSYS);
  }
  if (addressOf(word) % 4 != 0 || mask == 0) return failWithErrno(EINVAL);
  if (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET) {
    return wait(word, operation, value, static_cast<const timespec*>(timeout), mask,
                mayWakeSpuriously);
  }
  if (command == FUTEX_WAKE || command == FUTEX_WAKE_BITSET) {
    if (finishRustWake(word)) return 0;
    // The kernel takes the count as signed, and looks at it only after the first wake-up.
    return futexWake(queueOf(word, operation), std::max(static_cast<int>(value), 1), mask);
  }
  unsupported(fmt::format("futex operation {}", command));
}

}  // namespace heddle::runtime
