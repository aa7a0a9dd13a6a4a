// The primitives that are one guarded update of one word.
#include "runtime/core/layout.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/os/sync.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint32_t kExclusive = 1U << 31;  // anything less counts readers

// Settled: done before there were threads, so that passing it needs no event.
enum OnceState : std::uint8_t { kNew, kRunning, kDone, kSettled };

AtomicResult attempt(void* word, Action action, Test test, std::uint64_t constant,
                     Patience patience) {
  return accessAtomic(addressOf(word), patience == Patience::Wait ? inTurn(action, test, constant)
                                                                  : onlyIf(action, test, constant));
}

}  // namespace

bool lockExclusive(void* word, Patience patience) {
  return attempt(word, updateOf(4, Update::Exchange, kExclusive, Order::Acquire, Operation::Lock),
                 Test::Equal, 0, patience)
      .wrote;
}

void unlockExclusive(void* word) {
  accessAtomic(addressOf(word), storeOf(4, 0, Order::Release, Operation::Unlock));
}

bool lockShared(void* word, Patience patience, bool prefersWriters) {
  const AtomicResult result =
      attempt(word, updateOf(4, Update::Add, 1, Order::Acquire, Operation::ReadLock), Test::Below,
              kExclusive, patience);
  if (prefersWriters && patience == Patience::Wait && result.old != 0) maybeQueueBehindWriter(word);
  return result.wrote;
}

bool unlockShared(void* word) {
  const Value old = accessAtomic(addressOf(word), updateOf(4, Update::Subtract, 1, Order::Release,
                                                           Operation::ReadUnlock))
                        .old;
  return old != 0 && old < kExclusive;
}

void maybeQueueBehindWriter(void* word) {
  if (choose(2) == 0) return;
  unlockShared(word);
  stopThread(Stop::BehindWriter);
}

bool takePermit(void* word, Patience patience, std::uint64_t size) {
  return attempt(word,
                 updateOf(size, Update::Subtract, 1, Order::Acquire, Operation::SemaphoreWait),
                 Test::NotEqual, 0, patience)
      .wrote;
}

void givePermits(void* word, std::uint32_t count, std::uint64_t size) {
  accessAtomic(addressOf(word),
               updateOf(size, Update::Add, count, Order::Release, Operation::SemaphorePost));
}

// Chained, because the one write that it can read without writing is the last there will be.
bool enterOnce(void* word) {
  const auto* state = static_cast<const std::uint32_t*>(word);
  if (accessibleBytes(state, sizeof *state) == sizeof *state && *state == kSettled) {
    useBytes(state, sizeof *state);
    return false;
  }
  const Action claim =
      updateOf(4, Update::Exchange, kRunning, Order::Acquire, Operation::OnceEnter);
  return accessAtomic(addressOf(word), inTurn(onlyIf(claim, Test::Equal, kNew, Order::Acquire),
                                              Test::NotEqual, kRunning))
      .wrote;
}

void leaveOnce(void* word, bool succeeded) {
  const OnceState done = machine.concurrent ? kDone : kSettled;
  accessAtomic(addressOf(word),
               storeOf(4, succeeded ? done : kNew, Order::Release, Operation::OnceFinish));
}

}  // namespace heddle::runtime
