// Which locks each thread holds, and at which objects it waits. That tells the uses of
// pthread objects that POSIX leaves undefined from the correct ones.
//
// The record is a set that all threads share, so what it says of other threads may depend on the
// schedule. It may decide a failure, which that schedule then really has, but never a result.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/core/evidence.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime {

// Fails with this sentence. Returns if the user allows such uses.
[[gnu::cold]] void reportLockMisuse(std::string_view what);

// Heddle keeps each object's own address in it, which a copy gets wrong. A static initialiser
// leaves zero there.
enum class Home : Address { None = 0, Destroyed = 1 };
inline Home homeAt(const void* object) { return Home{addressOf(object)}; }

// For an object whose `home` is neither its address nor, where that is allowed, None. `noun` names
// its type. Returns if the user allows such uses.
[[gnu::cold]] void reportBadHome(const Home& home, std::string_view noun);

// Ends the run unless these bytes may be accessed, so that a model can look at them unchecked.
void requireAccessible(const void* object, std::uint64_t size);

enum class Use : std::uint8_t {
  Mutex,
  RobustMutex,
  Rwlock,
  SpinLock,
  Condition,
  Barrier,
  Semaphore
};

struct LockUse {
  Address object;
  Address mutex;  // that a wait for a condition gave up
  ThreadId thread;
  Use use;
  bool isFreed;
};
[[gnu::visibility("hidden")]] inline const RunState<RunList<LockUse>> lockUses;

inline void beginUse(const void* object, Use use, const void* mutex = nullptr) {
  lockUses->push({addressOf(object), addressOf(mutex), machine.id, use, false});
}
// These return false if the running thread was not using the object.
bool endEarlierUse(const void* object);
inline bool endUse(const void* object) {
  RunList<LockUse>& uses = *lockUses;
  if (uses.empty() || uses.back().object != addressOf(object) || uses.back().thread != machine.id) {
    return endEarlierUse(object);
  }
  uses.pop();
  return true;
}
void endAnyUse(const void* object);
// Where the user allows it: releases a lock that the running thread does not hold.
void unlockForAnother(void* word, std::uint32_t unlocked);
[[nodiscard]] bool isUsing(const void* object);

// Reports a misuse if a thread holds the object or sleeps at it. `deed` is a past participle.
// Returns whether none does.
bool checkIsIdle(const void* object, std::string_view deed);
// Straight after the running thread has joined the condition's waiters.
void checkWaitersShareMutex(const void* condition, const void* mutex);

// At the end of an execution.
[[nodiscard]] std::optional<Fault> findFreedLock();

void attachLockUse(Observers& observers);

}  // namespace heddle::runtime
