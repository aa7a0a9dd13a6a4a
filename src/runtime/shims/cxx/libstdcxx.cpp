// What Heddle's replacements for parts of libstdc++ call. They are in compile/support.
#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/memory/unshared.hpp"
#include "runtime/os/deadline.hpp"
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

void __heddle_pass_time(double nanoseconds) { sleepFor({takeDouble(0, nanoseconds)}); }

void __heddle_time_out(double nanoseconds) { timeOut({takeDouble(0, nanoseconds)}); }

// The library's own waits use the shared queue of a futex.
bool __heddle_wait_for_future(unsigned* word, unsigned value, bool isTimed, bool isSteady,
                              std::int64_t seconds, std::int64_t nanoseconds) {
  const Timeout deadline{
      joinFields(takeInteger(4, seconds, 64, true), takeInteger(5, nanoseconds, 64, true)),
      isSteady ? Clock::Monotonic : Clock::RealTime};
  if (futexWait(sharedQueueOf(word), value, kAnyFutexBit, isTimed ? Patience::Try : Patience::Wait,
                /*mayWakeSpuriously=*/false) != FutexResult::TimedOut) {
    return true;
  }
  timeOut(deadline);
  return false;
}

// These stand for `now` of the two clocks of <chrono>.
std::int64_t __heddle_steady_now() {
  return returnTime(__heddle_steady_now, readClock(Clock::Monotonic));
}
std::int64_t __heddle_system_now() {
  return returnTime(__heddle_system_now, readClock(Clock::RealTime));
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
