// What Heddle's replacements for parts of libstdc++ call. They are in compile/support.
#include <algorithm>
#include <cmath>

#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/memory/unshared.hpp"
#include "runtime/os/clock.hpp"
#include "runtime/os/sync.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"

using namespace heddle;           // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void __heddle_begin_wait(const void* address) { beginAtomicWait(address); }

void __heddle_end_wait(const void* address, bool sleeps) { endAtomicWait(address, sleeps); }

void __heddle_notify(const void* address, bool all) { notifyAtomic(address, all); }

bool __heddle_take_permit(std::int64_t* permits, bool waits) {
  return takePermit(permits, waits ? Patience::Wait : Patience::Try, sizeof *permits);
}

std::int64_t __heddle_give_permits(std::int64_t* permits, std::int64_t count) {
  const Action post =
      updateOf(sizeof *permits, Update::Add, count, Order::Release, Operation::SemaphorePost);
  return static_cast<std::int64_t>(accessAtomic(addressOf(permits), post).old);
}

void __heddle_await_arrivals(const void* word, std::uint32_t bound) {
  accessAtomic(addressOf(word),
               once(loadOf(4, Order::Acquire, Operation::BarrierArrive), Test::Below, bound));
}

void __heddle_lock_misuse(const char* what) { reportLockMisuse(what); }

bool __heddle_wakes_spuriously(const void* condition) {
  useBytes(condition, 1);
  return wakesSpuriously(condition, /*releasesLock=*/true);
}

void __heddle_join_waiters(const void* condition) { queueAtCondition(condition); }

bool __heddle_await_signal(const void* condition, bool mayTimeOut) {
  return awaitSignal(condition, mayTimeOut ? Patience::Try : Patience::Wait);
}

void __heddle_pass_time(double nanoseconds) {
  constexpr double kLongest = 9e18;
  if (nanoseconds > 0) advanceClockBy(std::llround(std::min(std::ceil(nanoseconds), kLongest)));
}

bool __heddle_enter_once(void* word) { return enterOnce(word); }

// Returns whether no other thread exists yet.
bool __heddle_leave_once(void* word, bool succeeded) {
  leaveOnce(word, succeeded);
  // The compiler's own test of the guard, which shares this word's granule, needs no event either.
  if (succeeded && !machine.concurrent) makeImmortal(addressOf(word));
  return !machine.concurrent;
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
