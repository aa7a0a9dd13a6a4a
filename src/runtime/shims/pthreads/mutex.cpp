// Mutexes and condition variables.
//
// Only a mutex's first word is an atomic location. Its holder keeps the rest unchecked: a thread
// can always tell whether the owner is itself.
#include <cerrno>

#include "runtime/choices/library_choices.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/os/deadline.hpp"
#include "runtime/os/sync.hpp"
#include "runtime/shims/cxx/locks.hpp"
#include "runtime/shims/pthreads/attributes.hpp"
#include "runtime/shims/pthreads/pthread.hpp"
#include "runtime/shims/pthreads/thread_traits.hpp"

namespace heddle::runtime {
namespace {

enum class Robustness : std::uint8_t { None, Consistent, OwnerDied, Inconsistent, Unrecoverable };

// What Heddle keeps in a pthread_mutex_t. Static initialisers set only the type.
struct [[gnu::may_alias]] Mutex {
  std::uint32_t word;
  std::uint32_t depth;  // of a recursive one, beyond the first lock
  std::uint32_t owner;
  Robustness robustness;
  std::uint8_t ceiling;  // 0 unless its protocol is PTHREAD_PRIO_PROTECT
  bool isUntimed;        // a C11 mutex that was made without mtx_timed
  int type;
  Home home;
};
static_assert(offsetof(Mutex, type) == offsetof(pthread_mutex_t, __data.__kind) &&
              sizeof(Mutex) <= sizeof(pthread_mutex_t));

struct [[gnu::may_alias]] Condition {
  std::uint64_t word;  // read by each use, so that an unordered initialisation or free is a race
  Home home;
  clockid_t clock;
};

// Null if it is destroyed and the user allows that. glibc then returns EINVAL.
Mutex* open(pthread_mutex_t* object) {
  requireAccessible(object, sizeof *object);
  auto* mutex = reinterpret_cast<Mutex*>(object);
  if (mutex->home == homeAt(mutex) || mutex->home == Home::None) [[likely]]
    return mutex;
  reportBadHome(mutex->home, "mutex");
  return mutex->home != Home::Destroyed ? mutex : nullptr;
}

bool isMine(const Mutex& mutex) { return mutex.owner == machine.self->slot; }

bool acquire(Mutex& mutex, Patience patience) {
  if (!lockExclusive(&mutex, patience)) return false;
  mutex.owner = machine.self->slot;
  mutex.home = homeAt(&mutex);
  beginUse(&mutex, mutex.robustness != Robustness::None ? Use::RobustMutex : Use::Mutex);
  return true;
}

void release(Mutex& mutex) {
  mutex.owner = 0;
  endUse(&mutex);
  unlockExclusive(&mutex);
}

// What the new holder of a robust mutex, or of one with a ceiling, learns.
int admit(Mutex& mutex) {
  if (mutex.robustness == Robustness::OwnerDied) {
    mutex.robustness = Robustness::Inconsistent;
    noteChange();
    return EOWNERDEAD;
  }
  int error = mutex.robustness == Robustness::Unrecoverable ? ENOTRECOVERABLE : 0;
  if (mutex.ceiling != 0) {
    // glibc may fail to raise a thread to the ceiling if its policy has no priorities.
    const int priority = realTimePriority();
    if (priority > mutex.ceiling || (priority == 0 && choose(2) != 0)) error = EINVAL;
  }
  if (error != 0) release(mutex);
  return error;
}

int lock(pthread_mutex_t* object, Patience patience) {
  Mutex* const mutex = open(object);
  if (mutex == nullptr) return EINVAL;
  if (isMine(*mutex)) {
    if (mutex->type == PTHREAD_MUTEX_RECURSIVE) {
      mutex->depth++;
      addToLog(LogEntry::What::Nest, addressOf(mutex));
      return 0;
    }
    if (mutex->type == PTHREAD_MUTEX_ERRORCHECK) return EDEADLK;
    if (patience == Patience::Try && isCxxMutex(object)) {
      reportLockMisuse("an attempt to lock a std::mutex that this thread already holds");
    }
  }
  return acquire(*mutex, patience) ? admit(*mutex) : EBUSY;
}

// Whether the running thread may unlock it. If that is undefined and allowed, it does as in glibc.
bool mayUnlock(const Mutex& mutex) {
  if (isMine(mutex)) [[likely]]
    return true;
  const int type = load(&mutex.type);
  if (type == PTHREAD_MUTEX_RECURSIVE || type == PTHREAD_MUTEX_ERRORCHECK ||
      mutex.robustness != Robustness::None) {
    return false;
  }
  reportLockMisuse("an unlock of a mutex that this thread does not hold");
  return true;
}

void unlock(Mutex& mutex) {
  if (!isMine(mutex)) [[unlikely]] {
    mutex.owner = 0;
    unlockForAnother(&mutex, 0);
  } else if (mutex.depth > 0) {
    mutex.depth--;
    addToLog(LogEntry::What::Unnest, addressOf(&mutex));
  } else {
    if (mutex.robustness == Robustness::Inconsistent) mutex.robustness = Robustness::Unrecoverable;
    release(mutex);
  }
}

Condition& use(pthread_cond_t* object) {
  requireAccessible(object, sizeof *object);
  auto& condition = *reinterpret_cast<Condition*>(object);
  useBytes(&condition.word, sizeof(std::uint32_t));
  if (condition.home != homeAt(object) && condition.home != Home::None) [[unlikely]]
    reportBadHome(condition.home, "condition variable");
  return condition;
}

}  // namespace

void releaseRobustMutexes() {
  const auto isOwnRobust = [](const LockUse& entry) {
    return entry.thread == machine.id && entry.use == Use::RobustMutex && !entry.isFreed;
  };
  // By address, since the record's order depends on the schedule.
  while (lockUses.isUsed()) {
    Address lowest = UINTPTR_MAX;
    for (const LockUse& entry : *lockUses) {
      if (isOwnRobust(entry)) lowest = std::min(lowest, entry.object);
    }
    if (lowest == UINTPTR_MAX) return;
    Mutex& mutex = *pointerTo<Mutex>(lowest);
    mutex.robustness = Robustness::OwnerDied;
    mutex.depth = 0;
    release(mutex);
  }
}

HEDDLE_MODEL(int, pthread_mutex_init)(pthread_mutex_t* object,
                                      const pthread_mutexattr_t* attributes) {
  pthread_mutex_t fresh{};
  auto& mutex = *reinterpret_cast<Mutex*>(&fresh);
  mutex.home = homeAt(object);
  if (attributes != nullptr) {
    const pthread_mutexattr_t copy = loadAttributes(attributes);
    int robustness = 0;
    int protocol = 0;
    int ceiling = 0;
    pthread_mutexattr_gettype(&copy, &mutex.type);
    pthread_mutexattr_getrobust(&copy, &robustness);
    pthread_mutexattr_getprotocol(&copy, &protocol);
    if (protocol == PTHREAD_PRIO_PROTECT) pthread_mutexattr_getprioceiling(&copy, &ceiling);
    if (robustness == PTHREAD_MUTEX_ROBUST) {
      if (protocol == PTHREAD_PRIO_PROTECT) return ENOTSUP;
      mutex.robustness = Robustness::Consistent;
    }
    mutex.ceiling = static_cast<std::uint8_t>(ceiling);
  }
  if (!checkIsIdle(object, "initialised again")) endAnyUse(object);
  store(object, fresh);
  return 0;
}

void forbidTimedLocks(pthread_mutex_t* object) { open(object)->isUntimed = true; }

bool forbidsTimedLocks(pthread_mutex_t* object) {
  requireAccessible(object, sizeof *object);
  return reinterpret_cast<const Mutex*>(object)->isUntimed;
}

HEDDLE_MODEL(int, pthread_mutex_destroy)(pthread_mutex_t* object) {
  const Mutex* const mutex = open(object);
  if (mutex == nullptr) return 0;
  useBytes(&mutex->word, sizeof mutex->word);
  if (!checkIsIdle(object, "destroyed")) return EBUSY;
  pthread_mutex_t destroyed{};
  reinterpret_cast<Mutex*>(&destroyed)->home = Home::Destroyed;
  store(object, destroyed);
  return 0;
}

HEDDLE_MODEL(int, pthread_mutex_lock)(pthread_mutex_t* mutex) {
  return lock(mutex, Patience::Wait);
}

HEDDLE_MODEL(int, pthread_mutex_trylock)(pthread_mutex_t* object) {
  requireAccessible(object, sizeof *object);
  if (isCxxMutex(object) && !isUsing(object) && tryFailsSpuriously()) return EBUSY;
  const int error = lock(object, Patience::Try);
  const bool isRobust = reinterpret_cast<Mutex*>(object)->robustness != Robustness::None;
  return error == EDEADLK && !isRobust ? EBUSY : error;
}

HEDDLE_MODEL(int, pthread_mutex_clocklock)(pthread_mutex_t* mutex, clockid_t clock,
                                           const timespec* deadline) {
  if (!isClockForWaits(clock)) return EINVAL;
  const int error = lock(mutex, Patience::Try);
  return error == EBUSY ? giveUpAt(loadDeadline(deadline, clock)) : error;
}

HEDDLE_MODEL(int, pthread_mutex_timedlock)(pthread_mutex_t* mutex, const timespec* deadline) {
  return model_pthread_mutex_clocklock(mutex, CLOCK_REALTIME, deadline);
}

HEDDLE_MODEL(int, pthread_mutex_unlock)(pthread_mutex_t* object) {
  Mutex* const mutex = open(object);
  if (mutex == nullptr) return EINVAL;
  if (!mayUnlock(*mutex)) {
    // libstdc++ drops the error.
    if (isCxxMutex(object)) {
      reportLockMisuse("an unlock of a std::recursive_mutex that this thread does not hold");
    }
    return EPERM;
  }
  unlock(*mutex);
  return 0;
}

HEDDLE_MODEL(int, pthread_mutex_consistent)(pthread_mutex_t* object) {
  Mutex* const mutex = open(object);
  if (mutex == nullptr || !isMine(*mutex) || mutex->robustness != Robustness::Inconsistent) {
    return EINVAL;
  }
  mutex->robustness = Robustness::Consistent;
  return 0;
}
HEDDLE_ALIAS(pthread_mutex_consistent_np, pthread_mutex_consistent);

HEDDLE_MODEL(int, pthread_mutex_getprioceiling)(pthread_mutex_t* object, int* ceiling) {
  const Mutex* const mutex = open(object);
  if (mutex == nullptr || mutex->ceiling == 0) return EINVAL;
  store(ceiling, load(&mutex->ceiling));
  return 0;
}

HEDDLE_MODEL(int, pthread_mutex_setprioceiling)(pthread_mutex_t* object, int ceiling, int* old) {
  Mutex* const mutex = open(object);
  if (mutex == nullptr || mutex->ceiling == 0 || ceiling < sched_get_priority_min(SCHED_FIFO) ||
      ceiling > sched_get_priority_max(SCHED_FIFO)) {
    return EINVAL;
  }
  if (isMine(*mutex) && mutex->type == PTHREAD_MUTEX_ERRORCHECK) return EDEADLK;
  const bool isHeld = isMine(*mutex) && mutex->type == PTHREAD_MUTEX_RECURSIVE;
  if (!isHeld) acquire(*mutex, Patience::Wait);
  if (old != nullptr) store(old, mutex->ceiling);
  store(&mutex->ceiling, static_cast<std::uint8_t>(ceiling));
  if (!isHeld) release(*mutex);
  return 0;
}

HEDDLE_MODEL(int, pthread_cond_init)(pthread_cond_t* condition,
                                     const pthread_condattr_t* attributes) {
  clockid_t clock = CLOCK_REALTIME;
  if (attributes != nullptr) {
    const pthread_condattr_t copy = loadAttributes(attributes);
    pthread_condattr_getclock(&copy, &clock);
  }
  checkIsIdle(condition, "initialised again");
  fillBytes(condition, 0, sizeof *condition);
  store(&reinterpret_cast<Condition*>(condition)->home, homeAt(condition));
  store(&reinterpret_cast<Condition*>(condition)->clock, clock);
  return 0;
}

HEDDLE_MODEL(int, pthread_cond_destroy)(pthread_cond_t* object) {
  Condition& condition = use(object);
  if (hasWaiters(object)) {
    reportLockMisuse("a condition variable is destroyed while a thread waits on it");
  }
  store(&condition, {.home = Home::Destroyed});
  return 0;
}

// With no deadline it is pthread_cond_wait.
HEDDLE_MODEL(int, pthread_cond_clockwait)(pthread_cond_t* condition, pthread_mutex_t* object,
                                          clockid_t clock, const timespec* deadline) {
  if (!isClockForWaits(clock)) return EINVAL;
  use(condition).home = homeAt(condition);
  const std::optional<Timeout> limit =
      deadline != nullptr ? loadDeadline(deadline, clock) : std::nullopt;
  if (deadline != nullptr && !limit) return EINVAL;
  Mutex* const mutex = open(object);
  if (mutex == nullptr) return EINVAL;
  if (!mayUnlock(*mutex)) return EPERM;
  joinWaiters(condition);
  checkWaitersShareMutex(condition, mutex);
  beginUse(condition, Use::Condition, mutex);
  unlock(*mutex);  // as in glibc, a recursive one only once
  const bool wasWoken =
      awaitSignal(condition, deadline != nullptr ? Patience::Try : Patience::Wait);
  endUse(condition);
  if (!wasWoken) {
    // Not recorded as a read: a destruction that follows a broadcast may be unordered with it.
    requireAccessible(condition, 1);
    timeOut(*limit);
  }
  if (const int error = lock(object, Patience::Wait)) return error;
  return wasWoken ? 0 : ETIMEDOUT;
}

HEDDLE_MODEL(int, pthread_cond_wait)(pthread_cond_t* condition, pthread_mutex_t* mutex) {
  return model_pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, nullptr);
}

HEDDLE_MODEL(int, pthread_cond_timedwait)(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                          const timespec* deadline) {
  return model_pthread_cond_clockwait(condition, mutex, use(condition).clock, deadline);
}

HEDDLE_MODEL(int, pthread_cond_signal)(pthread_cond_t* condition) {
  use(condition);
  signalWaiters(condition, false);
  return 0;
}

HEDDLE_MODEL(int, pthread_cond_broadcast)(pthread_cond_t* condition) {
  use(condition);
  signalWaiters(condition, true);
  return 0;
}

}  // namespace heddle::runtime
