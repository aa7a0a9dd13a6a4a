// Locks and other words that the runtime keeps outside the program's memory.
#pragma once

#include <array>

#include "runtime/core/machine.hpp"
#include "runtime/memory/atomics.hpp"

namespace heddle::runtime {

// The keys of the C library's own locks. They lie where nothing is ever mapped.
constexpr Address kStreamLocks = kStacksBase;  // a word for each of the three descriptors
constexpr Address kSemaphoreNamesLock = kStreamLocks + 3 * sizeof(std::uint32_t);
constexpr Address kAtomicSectionLock = kSemaphoreNamesLock + sizeof(std::uint32_t);

// For reports. Null for any other key.
inline const char* nameOfHiddenLock(Address key) {
  constexpr std::array kNames{"stdin", "stdout", "stderr", "named semaphores", "atomic section"};
  const Address index = (key - kStreamLocks) / sizeof(std::uint32_t);
  return index < kNames.size() ? kNames[index] : nullptr;
}

// For an access that a waiting loop may repeat. A loop that does nothing else would have its read
// taken back, to be made again under a guard, and only the program's own atomics get that guard.
inline AtomicResult pollHidden(Address key, const Action& action) {
  addToLog(LogEntry::What::Unobservable);
  return accessHidden(key, action);
}

constexpr Action kTakeHidden = updateOf(4, Update::Exchange, 1, Order::Acquire, Operation::Lock);

inline void lockHidden(Address key) { accessHidden(key, inTurn(kTakeHidden, Test::Equal, 0)); }

inline bool tryLockHidden(Address key) {
  return pollHidden(key, onlyIf(kTakeHidden, Test::Equal, 0)).wrote;
}

inline void unlockHidden(Address key) {
  accessHidden(key, storeOf(4, 0, Order::Release, Operation::Unlock));
}

}  // namespace heddle::runtime
