// POSIX semaphores. No other process exists, so the named ones are those that the program creates.
#include <fcntl.h>
#include <semaphore.h>

#include <cerrno>
#include <climits>
#include <cstring>

#include "runtime/memory/heap.hpp"
#include "runtime/os/deadline.hpp"
#include "runtime/os/hidden_words.hpp"
#include "runtime/os/model.hpp"
#include "runtime/os/sync.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"

namespace heddle::runtime {
namespace {

// What Heddle keeps at the start of a sem_t.
struct [[gnu::may_alias]] Semaphore {
  std::uint32_t permits;
  std::uint32_t isNamed;
  Home home;
};

Semaphore* use(Semaphore* semaphore) {
  requireAccessible(semaphore, sizeof(sem_t));
  if (semaphore->home != homeAt(semaphore)) [[unlikely]]
    reportBadHome(semaphore->home, "semaphore");
  return semaphore;
}

// It writes the count too, and so races with any wait or post that has not ended.
void setHome(Semaphore* semaphore, Home home) {
  Semaphore copy = load(semaphore);
  copy.home = home;
  store(semaphore, copy);
}

struct Named {
  std::string_view name;  // empty once unlinked
  Semaphore* semaphore;
  std::uint32_t opened;
};
const RunState<RunList<Named>> named;

// Runs `change` under the lock that orders all uses of the names. It returns an error number.
template <typename Change>
int withNames(Change change) {
  if (machine.concurrent) lockHidden(kSemaphoreNamesLock);
  const int error = change(*named);
  if (error == 0) noteChange();
  if (machine.concurrent) unlockHidden(kSemaphoreNamesLock);
  return error == 0 ? 0 : failWithErrno(error);
}

// Returns the error number.
int parseName(const char* text, std::string_view& name) {
  constexpr std::size_t kLongestName = NAME_MAX - std::string_view("sem.").size();
  name = {text, useString(text)};
  while (name.starts_with('/')) name.remove_prefix(1);
  if (name.empty() || name.find('/') != std::string_view::npos) return EINVAL;
  return name.size() > kLongestName ? ENAMETOOLONG : 0;
}

Named& create(std::string_view name, unsigned permits) {
  auto* const copy = static_cast<char*>(runHeap->allocate(name.size()));
  std::ranges::copy(name, copy);
  auto* const semaphore = static_cast<Semaphore*>(
      allocate(sizeof(sem_t), alignof(sem_t), Contents::Zero, Region::Storage::Global));
  *semaphore = {.permits = permits, .isNamed = 1};
  return named->push({{copy, name.size()}, semaphore, 0});
}

}  // namespace

HEDDLE_MODEL(int, sem_init)(Semaphore* semaphore, int /*shared*/, unsigned permits) {
  if (permits > SEM_VALUE_MAX) return failWithErrno(EINVAL);
  checkIsIdle(semaphore, "initialised again");
  fillBytes(semaphore, 0, sizeof(sem_t));
  store(semaphore, {.permits = permits, .home = homeAt(semaphore)});
  return 0;
}

HEDDLE_MODEL(int, sem_destroy)(Semaphore* semaphore) {
  if (use(semaphore)->isNamed != 0) {
    reportLockMisuse("a named semaphore is given to `sem_destroy`");
  } else if (checkIsIdle(semaphore, "destroyed")) {
    setHome(semaphore, Home::Destroyed);
  }
  return 0;
}

HEDDLE_MODEL(int, sem_post)(Semaphore* semaphore) {
  const Action add = updateOf(4, Update::Add, 1, Order::Release, Operation::SemaphorePost);
  return accessAtomic(addressOf(use(semaphore)), onlyIf(add, Test::Below, SEM_VALUE_MAX)).wrote
             ? 0
             : failWithErrno(EOVERFLOW);
}

HEDDLE_MODEL(int, sem_wait)(Semaphore* semaphore) {
  beginUse(use(semaphore), Use::Semaphore);
  takePermit(semaphore);
  endUse(semaphore);
  return 0;
}

HEDDLE_MODEL(int, sem_trywait)(Semaphore* semaphore) {
  return takePermit(use(semaphore), Patience::Try) ? 0 : failWithErrno(EAGAIN);
}

HEDDLE_MODEL(int, sem_clockwait)(Semaphore* semaphore, clockid_t clock, const timespec* deadline) {
  const std::optional<Timeout> limit = loadDeadline(deadline, clock);
  return limit && takePermit(use(semaphore), Patience::Try) ? 0 : failWithErrno(giveUpAt(limit));
}

HEDDLE_MODEL(int, sem_timedwait)(Semaphore* semaphore, const timespec* deadline) {
  return model_sem_clockwait(semaphore, CLOCK_REALTIME, deadline);
}

HEDDLE_MODEL(int, sem_getvalue)(Semaphore* semaphore, int* permits) {
  store(permits,
        static_cast<int>(accessAtomic(addressOf(use(semaphore)), loadOf(4, Order::Relaxed)).old));
  return 0;
}

// Integer arguments of a variadic call travel in the same registers as named ones.
HEDDLE_MODEL(Semaphore*, sem_open)(const char* text, int flags, mode_t /*mode*/, unsigned permits) {
  Semaphore* semaphore = nullptr;
  withNames([&](RunList<Named>& all) {
    std::string_view name;
    if (const int error = parseName(text, name)) return error;
    Named* found = std::ranges::find(all, name, &Named::name);
    if (found == all.end()) {
      if ((flags & O_CREAT) == 0) return ENOENT;
      if (permits > SEM_VALUE_MAX) return EINVAL;
      found = &create(name, permits);
    } else if ((flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) {
      return EEXIST;
    }
    semaphore = found->semaphore;
    if (found->opened++ == 0) setHome(semaphore, homeAt(semaphore));
    return 0;
  });
  return semaphore;
}

HEDDLE_MODEL(int, sem_close)(Semaphore* semaphore) {
  return withNames([&](RunList<Named>& all) {
    Named* const found = std::ranges::find(all, semaphore, &Named::semaphore);
    if (found == all.end() || found->opened == 0) return EINVAL;
    if (--found->opened == 0) setHome(semaphore, Home::Destroyed);
    return 0;
  });
}

HEDDLE_MODEL(int, sem_unlink)(const char* text) {
  return withNames([&](RunList<Named>& all) {
    std::string_view name;
    if (const int error = parseName(text, name)) return error == EINVAL ? ENOENT : error;
    Named* const found = std::ranges::find(all, name, &Named::name);
    if (found == all.end()) return ENOENT;
    found->name = {};
    return 0;
  });
}

}  // namespace heddle::runtime
