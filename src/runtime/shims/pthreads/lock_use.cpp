#include "runtime/shims/pthreads/lock_use.hpp"

#include <fmt/format.h>

#include <ranges>

#include "runtime/core/faults.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/plain.hpp"

namespace heddle::runtime {
namespace {

// About the first lock that the latest run freed. A run that is reported starts from start-up,
// so it never has another's.
const CheckState<Fault> freedLock;

std::string withAdvice(std::string_view what) {
  return fmt::format("{} (undefined; if it is intended, --allow lock-misuse)", what);
}

// A thread that has been woken is done with the object, though it has yet to run again.
bool isActive(const LockUse& entry) {
  const Thread& thread = machine.thread(entry.thread);
  if (entry.isFreed) return false;
  if (entry.use == Use::Semaphore) return *pointerTo<std::uint32_t>(entry.object) == 0;
  if (entry.use != Use::Condition && entry.use != Use::Barrier) return true;
  return thread.isQueued && thread.sleepsOn == entry.object;
}

std::string describe(Use use, std::string_view deed) {
  switch (use) {
    case Use::Condition:
      return fmt::format("a condition variable is {} while a thread waits on it", deed);
    case Use::Barrier:
      return fmt::format("a barrier is {} while a thread waits at it", deed);
    case Use::Semaphore:
      return fmt::format("a semaphore is {} while a thread waits on it", deed);
    case Use::Rwlock:
      return fmt::format("a locked readers-writer lock is {}", deed);
    case Use::SpinLock:
      return fmt::format("a locked spin lock is {}", deed);
    default:
      return fmt::format("a locked mutex is {}", deed);
  }
}

template <typename Matches>
LockUse* findLatest(const void* object, Matches matches) {
  for (LockUse& entry : std::views::reverse(*lockUses)) {
    if (entry.object == addressOf(object) && matches(entry)) return &entry;
  }
  return nullptr;
}

bool isOwn(const LockUse& entry) { return entry.thread == machine.id; }

bool remove(LockUse* entry) {
  if (entry == nullptr) return false;
  *entry = lockUses->back();
  lockUses->pop();
  return true;
}

// The life of this memory ends. A lock in it that is in use is not reported at once, because a
// later unlock is a use after free, whose report says more.
void noteFreedLocks(Address begin, std::uint64_t size) {
  if (!lockUses.isUsed()) return;
  for (LockUse& entry : *lockUses) {
    if (entry.object - begin >= size || !isActive(entry)) continue;
    if (std::ranges::none_of(*lockUses, &LockUse::isFreed)) {
      const char* deed = isInLocals(begin) ? "left to go out of scope" : "freed";
      *freedLock = {.verdict = Verdict::Assertion,
                    .message = withAdvice(describe(entry.use, deed)),
                    .point = here()};
    }
    entry.isFreed = true;
  }
}

}  // namespace

void reportLockMisuse(std::string_view what) {
  if (!isAllowed(Allowance::LockMisuse)) fail(Verdict::Assertion, withAdvice(what));
}

void reportBadHome(const Home& home, std::string_view noun) {
  // A checked read says more if the memory has no value, or if its last write is a race.
  switch (load(&home)) {
    case Home::Destroyed:
      return reportLockMisuse(fmt::format("a use of a destroyed {}", noun));
    case Home::None:
      return reportLockMisuse(fmt::format("a use of a {} that was never initialised", noun));
    default:
      return reportLockMisuse(
          fmt::format("a use of a {} that is a copy, or was moved or overwritten", noun));
  }
}

void requireAccessible(const void* object, std::uint64_t size) {
  if (accessibleBytes(object, size) != size) readBytes(object, size);
}

bool endEarlierUse(const void* object) { return remove(findLatest(object, isOwn)); }

void endAnyUse(const void* object) { remove(findLatest(object, isActive)); }

// An update, since the search relies on each write to a lock following the one before.
void unlockForAnother(void* word, std::uint32_t unlocked) {
  accessAtomic(addressOf(word),
               updateOf(4, Update::Exchange, unlocked, Order::Release, Operation::Unlock));
  endAnyUse(word);
}

bool isUsing(const void* object) { return findLatest(object, isOwn) != nullptr; }

bool checkIsIdle(const void* object, std::string_view deed) {
  const LockUse* entry = findLatest(object, isActive);
  if (entry != nullptr) reportLockMisuse(describe(entry->use, deed));
  const auto wantsItBack = [&](const LockUse& wait) { return wait.mutex == addressOf(object); };
  if (entry == nullptr && std::ranges::any_of(*lockUses, wantsItBack)) {
    reportLockMisuse(fmt::format("a mutex is {} while a wait for a condition uses it", deed));
  }
  return entry == nullptr;
}

void checkWaitersShareMutex(const void* condition, const void* mutex) {
  const auto hasAnother = [&](const LockUse& entry) {
    return entry.mutex != addressOf(mutex) && isActive(entry);
  };
  if (findLatest(condition, hasAnother) != nullptr) {
    reportLockMisuse("two threads wait on one condition variable with different mutexes");
  }
}

std::optional<Fault> findFreedLock() {
  if (!lockUses.isUsed() || std::ranges::none_of(*lockUses, &LockUse::isFreed) ||
      isAllowed(Allowance::LockMisuse)) {
    return std::nullopt;
  }
  return *freedLock;
}

void attachLockUse(Observers& observers) { observers.blockDies.attach(noteFreedLocks); }

}  // namespace heddle::runtime
