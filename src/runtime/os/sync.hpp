// The trusted primitives, by their specification. Each library's models are thin layers over these.
// A lock, a semaphore or a once flag is a 32-bit word of the program's memory.
#pragma once

#include <cstdint>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// A timed wait may give up whenever it would block, so it is an attempt.
enum class Patience : std::uint8_t { Wait, Try };

// A mutex is a readers-writer lock without readers. Zero is unlocked.
bool lockExclusive(void* word, Patience patience = Patience::Wait);
void unlockExclusive(void* word);
bool lockShared(void* word, Patience patience, bool prefersWriters);
// Returns false if no reader held it.
bool unlockShared(void* word);

// For a lock that prefers writers, just after joining other readers. In one branch the thread backs
// out and stays behind a waiting writer, which is a deadlock if a writer does wait for ever.
void maybeQueueBehindWriter(void* word);

bool takePermit(void* word, Patience patience = Patience::Wait, std::uint64_t size = 4);
void givePermits(void* word, std::uint32_t count, std::uint64_t size = 4);

// Returns whether the caller is to run the initialiser, and then call leaveOnce.
bool enterOnce(void* word);
void leaveOnce(void* word, bool succeeded);

// Returns true to one of the threads. `word` counts arrivals, and starts at zero.
bool passBarrier(void* word, std::uint32_t parties);
// For that, straight after the arrival's event.
void sleepAt(const void* barrier, std::uint32_t round);
void wakeAllAt(const void* barrier, std::uint32_t round);

// Condition variables are known by their address alone. A wait is joinWaiters, the caller's
// unlock, awaitSignal and the caller's lock. awaitSignal returns false for a timeout.
void joinWaiters(const void* condition);
// joinWaiters, for a caller that has seen to spurious wake-ups itself.
void queueAtCondition(const void* condition);
bool awaitSignal(const void* condition, Patience patience);
[[nodiscard]] bool hasWaiters(const void* condition);
void signalWaiters(const void* condition, bool all);

enum class FutexResult : std::uint8_t { Woken, ValueDiffers, TimedOut };
constexpr std::uint32_t kAnyFutexBit = UINT32_MAX;
// The kernel has one queue for the private operations on a word, and another for the shared ones.
inline const void* sharedQueueOf(const void* word) { return static_cast<const char*>(word) + 1; }
FutexResult futexWait(const void* word, std::uint32_t expected, std::uint32_t mask,
                      Patience patience, bool mayWakeSpuriously);
// futexWait in two parts, between which the caller looks at the value in its own way.
void beginAddressWait(const void* address);
FutexResult endAddressWait(const void* word, bool sleeps, std::uint32_t mask, Patience patience);
// Returns how many it woke.
std::uint32_t futexWake(const void* word, std::uint32_t count, std::uint32_t mask);

// C++'s waits on an atomic. They share the futex's queue, but order nothing. Between the first two
// calls the caller reads the atomic, and that must be its last event.
void beginAtomicWait(const void* atomic);
void endAtomicWait(const void* atomic, bool sleeps);
void notifyAtomic(const void* atomic, bool all);

}  // namespace heddle::runtime
