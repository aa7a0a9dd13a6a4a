// Readers-writer locks, spin locks and barriers.
#include <cerrno>

#include "runtime/choices/library_choices.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/os/deadline.hpp"
#include "runtime/os/sync.hpp"
#include "runtime/shims/cxx/locks.hpp"
#include "runtime/shims/pthreads/attributes.hpp"
#include "runtime/shims/pthreads/pthread.hpp"
#include "runtime/shims/pthreads/waiting_writers.hpp"

namespace heddle::runtime {
namespace {

// What Heddle keeps at the start of the library's objects. As in a mutex, only the first word of a
// lock is an atomic location, and its holders keep the rest unchecked.
struct [[gnu::may_alias]] Rwlock {
  std::uint32_t word;
  std::uint32_t writer;
  Home home;
};

struct [[gnu::may_alias]] Barrier {
  std::uint32_t arrivals;
  std::uint32_t parties;
  Home home;
};

Rwlock& open(pthread_rwlock_t* object) {
  requireAccessible(object, sizeof *object);
  auto& lock = *reinterpret_cast<Rwlock*>(object);
  if (lock.home != homeAt(object) && lock.home != Home::None) [[unlikely]]
    reportBadHome(lock.home, "readers-writer lock");
  return lock;
}

void noteHolder(Rwlock& lock) {
  lock.home = homeAt(&lock);
  beginUse(&lock, Use::Rwlock);
}

// C++ lets an attempt fail for any reason, and other libraries do fail it behind a writer.
bool attemptToRead(Rwlock& lock, bool yieldsToWriters) {
  if (!yieldsToWriters) return lockShared(&lock, Patience::Try, false);
  if (hasWaitingWriter(addressOf(&lock))) return false;
  const Action add = updateOf(4, Update::Add, 1, Order::Acquire, Operation::ReadLock);
  const AtomicResult result = accessAtomic(addressOf(&lock), onlyIf(add, Test::Below, INT32_MAX));
  if (result.wrote && result.old != 0) noteAttemptAmongReaders(addressOf(&lock));
  return result.wrote;
}

// libstdc++ turns glibc's refusal into a plain failure, or tries again for ever.
void checkAttempt(const pthread_rwlock_t* object) {
  if (object->__data.__flags == kSharedMutexKind && isUsing(object)) {
    reportLockMisuse("an attempt to lock a std::shared_mutex that this thread already holds");
  }
}

bool failsSpuriously(pthread_rwlock_t* object) {
  open(object);
  return object->__data.__flags == kSharedMutexKind && !isUsing(object) && tryFailsSpuriously();
}

int readLock(pthread_rwlock_t* object, Patience patience) {
  Rwlock& lock = open(object);
  if (patience == Patience::Try) checkAttempt(object);
  if (lock.writer == machine.self->slot) return EDEADLK;
  const bool prefersWriters =
      object->__data.__flags == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP;
  const bool isSharedMutex = object->__data.__flags == kSharedMutexKind;
  if (patience == Patience::Try) {
    if (!attemptToRead(lock, prefersWriters || isSharedMutex)) return EBUSY;
  } else {
    if (isSharedMutex && isUsing(&lock)) {
      reportLockMisuse("a shared lock of a std::shared_mutex that this thread already holds");
    }
    lockShared(&lock, patience, prefersWriters);
  }
  noteHolder(lock);
  return 0;
}

enum class Writer : std::uint8_t { Waits, WaitsForAWhile, Tries };

int writeLock(pthread_rwlock_t* object, Writer writer) {
  Rwlock& lock = open(object);
  if (writer != Writer::Waits) checkAttempt(object);
  if (lock.writer == machine.self->slot) return writer == Writer::Tries ? EBUSY : EDEADLK;
  if (writer != Writer::Tries) beginWaitAsWriter(addressOf(object));
  const bool isTaken =
      lockExclusive(&lock, writer == Writer::Waits ? Patience::Wait : Patience::Try);
  if (isTaken) {
    lock.writer = machine.self->slot;
    noteHolder(lock);
  }
  if (writer != Writer::Tries) endWaitAsWriter(addressOf(object));
  return isTaken ? 0 : EBUSY;
}

int orTimeOut(int error, Timeout deadline) { return error == EBUSY ? giveUpAt(deadline) : error; }

// A spin lock is just one word. While it is free, that holds bits of its own address.
constexpr std::uint32_t kSpinLocked = 1U << 31;
constexpr std::uint32_t kSpinDestroyed = 1;

void* wordOf(pthread_spinlock_t* lock) { return const_cast<int*>(lock); }

std::uint32_t freeValueOf(pthread_spinlock_t* lock) {
  constexpr std::uint32_t kIsFree = 1U << 30;
  const Address place = addressOf(lock) / sizeof *lock + slotOf(addressOf(lock));
  return kIsFree | static_cast<std::uint32_t>(place % kIsFree);
}

void checkSpinLockWasFree(pthread_spinlock_t* lock, Value word) {
  if (word == freeValueOf(lock)) return;
  reportLockMisuse(word == kSpinDestroyed
                       ? "a use of a destroyed spin lock"
                       : "a use of a spin lock that was never initialised, or is a copy");
}

int spinLock(pthread_spinlock_t* lock, Patience patience) {
  const Action take = updateOf(4, Update::Exchange, kSpinLocked, Order::Acquire, Operation::Lock);
  const AtomicResult result = accessAtomic(
      addressOf(lock), patience == Patience::Wait ? inTurn(take, Test::NotEqual, kSpinLocked)
                                                  : onlyIf(take, Test::NotEqual, kSpinLocked));
  if (!result.wrote) return EBUSY;
  checkSpinLockWasFree(lock, result.old);
  beginUse(wordOf(lock), Use::SpinLock);
  return 0;
}

// Returns its parties, or 0 if it has none and the user allows that.
std::uint32_t open(Barrier* barrier) {
  if (load(&barrier->home) != homeAt(barrier)) reportBadHome(barrier->home, "barrier");
  return load(&barrier->parties);
}

}  // namespace

HEDDLE_MODEL(int, pthread_rwlock_init)(pthread_rwlock_t* lock,
                                       const pthread_rwlockattr_t* attributes) {
  pthread_rwlock_t fresh{};
  if (attributes != nullptr) {
    const pthread_rwlockattr_t copy = loadAttributes(attributes);
    pthread_rwlock_init(&fresh, &copy);
  }
  reinterpret_cast<Rwlock*>(&fresh)->home = homeAt(lock);
  if (!checkIsIdle(lock, "initialised again")) endAnyUse(lock);
  store(lock, fresh);
  return 0;
}

HEDDLE_MODEL(int, pthread_rwlock_destroy)(pthread_rwlock_t* object) {
  Rwlock& lock = open(object);
  useBytes(&lock.word, sizeof lock.word);
  if (checkIsIdle(object, "destroyed")) store(&lock, {.home = Home::Destroyed});
  return 0;
}

HEDDLE_MODEL(int, pthread_rwlock_rdlock)(pthread_rwlock_t* lock) {
  return readLock(lock, Patience::Wait);
}
HEDDLE_MODEL(int, pthread_rwlock_wrlock)(pthread_rwlock_t* lock) {
  return writeLock(lock, Writer::Waits);
}
HEDDLE_MODEL(int, pthread_rwlock_tryrdlock)(pthread_rwlock_t* lock) {
  return !failsSpuriously(lock) && readLock(lock, Patience::Try) == 0 ? 0 : EBUSY;
}
HEDDLE_MODEL(int, pthread_rwlock_trywrlock)(pthread_rwlock_t* lock) {
  return failsSpuriously(lock) ? EBUSY : writeLock(lock, Writer::Tries);
}

// Unlike a mutex, it checks the deadline even if it need not wait.
HEDDLE_MODEL(int, pthread_rwlock_clockrdlock)(pthread_rwlock_t* lock, clockid_t clock,
                                              const timespec* deadline) {
  const std::optional<Timeout> limit = loadDeadline(deadline, clock);
  return limit ? orTimeOut(readLock(lock, Patience::Try), *limit) : EINVAL;
}
HEDDLE_MODEL(int, pthread_rwlock_clockwrlock)(pthread_rwlock_t* lock, clockid_t clock,
                                              const timespec* deadline) {
  const std::optional<Timeout> limit = loadDeadline(deadline, clock);
  return limit ? orTimeOut(writeLock(lock, Writer::WaitsForAWhile), *limit) : EINVAL;
}
HEDDLE_MODEL(int, pthread_rwlock_timedrdlock)(pthread_rwlock_t* lock, const timespec* deadline) {
  return model_pthread_rwlock_clockrdlock(lock, CLOCK_REALTIME, deadline);
}
HEDDLE_MODEL(int, pthread_rwlock_timedwrlock)(pthread_rwlock_t* lock, const timespec* deadline) {
  return model_pthread_rwlock_clockwrlock(lock, CLOCK_REALTIME, deadline);
}

HEDDLE_MODEL(int, pthread_rwlock_unlock)(pthread_rwlock_t* object) {
  Rwlock& lock = open(object);
  if (!endUse(object)) [[unlikely]] {
    reportLockMisuse("an unlock of a readers-writer lock that this thread does not hold");
    endAnyUse(object);
  }
  if (lock.writer == machine.self->slot) {
    lock.writer = 0;
    unlockExclusive(&lock);
  } else if (!unlockShared(&lock)) {
    unsupported("an unlock that corrupts a readers-writer lock, since no reader holds it");
  }
  return 0;
}

// Just before a std::shared_mutex is unlocked. That reports a thread which does not hold it at all.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void __heddle_release_mode(pthread_rwlock_t* object,
                                                                     int isShared) {
  if (!isUsing(object) || accessibleBytes(object, sizeof *object) != sizeof *object) return;
  const bool isWriter = reinterpret_cast<Rwlock*>(object)->writer == machine.self->slot;
  if (isWriter != (isShared != 0)) return;
  reportLockMisuse(isWriter ? "`unlock_shared` of a std::shared_mutex that is held exclusively"
                            : "`unlock` of a std::shared_mutex that is held shared");
}

HEDDLE_MODEL(int, pthread_spin_init)(pthread_spinlock_t* lock) {
  if (!checkIsIdle(wordOf(lock), "initialised again")) endAnyUse(wordOf(lock));
  store(static_cast<std::uint32_t*>(wordOf(lock)), freeValueOf(lock));
  return 0;
}

HEDDLE_MODEL(int, pthread_spin_destroy)(pthread_spinlock_t* lock) {
  auto* const word = static_cast<std::uint32_t*>(wordOf(lock));
  const std::uint32_t value = load(word);
  if (!checkIsIdle(word, "destroyed")) return 0;
  checkSpinLockWasFree(lock, value);
  store(word, kSpinDestroyed);
  return 0;
}

HEDDLE_MODEL(int, pthread_spin_lock)(pthread_spinlock_t* lock) {
  return spinLock(lock, Patience::Wait);
}
HEDDLE_MODEL(int, pthread_spin_trylock)(pthread_spinlock_t* lock) {
  return spinLock(lock, Patience::Try);
}
HEDDLE_MODEL(int, pthread_spin_unlock)(pthread_spinlock_t* lock) {
  if (endUse(wordOf(lock))) {
    accessAtomic(addressOf(lock), storeOf(4, freeValueOf(lock), Order::Release, Operation::Unlock));
  } else {
    reportLockMisuse("an unlock of a spin lock that this thread does not hold");
    unlockForAnother(wordOf(lock), freeValueOf(lock));
  }
  return 0;
}

HEDDLE_MODEL(int, pthread_barrier_init)(Barrier* barrier, const pthread_barrierattr_t* attributes,
                                        unsigned parties) {
  if (parties == 0 || parties >= INT32_MAX) return EINVAL;
  if (attributes != nullptr) loadAttributes(attributes);
  checkIsIdle(barrier, "initialised again");
  fillBytes(barrier, 0, sizeof(pthread_barrier_t));
  store(barrier, {.parties = parties, .home = homeAt(barrier)});
  return 0;
}

HEDDLE_MODEL(int, pthread_barrier_destroy)(Barrier* barrier) {
  const std::uint32_t parties = open(barrier);
  if (parties != 0 && load(&barrier->arrivals) % parties != 0) {
    reportLockMisuse("a barrier is destroyed while a thread waits at it");
  } else {
    store(barrier, {.parties = parties, .home = Home::Destroyed});
  }
  return 0;
}

HEDDLE_MODEL(int, pthread_barrier_wait)(Barrier* barrier) {
  const std::uint32_t parties = open(barrier);
  if (parties == 0) fail(Verdict::Crash, "a wait at a barrier for no threads divides by zero");
  beginUse(barrier, Use::Barrier);
  const bool isSerial = passBarrier(&barrier->arrivals, parties);
  endUse(barrier);
  return isSerial ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}

}  // namespace heddle::runtime
