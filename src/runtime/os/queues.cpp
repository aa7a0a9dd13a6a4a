// The primitives in which threads sleep until another wakes them.
//
// A queue is the set of threads whose `sleepsOn` names it. A hidden word orders all who look at
// it, and replays follow that order, so they find the same set. Whoever needs a further event
// before it has finished with the set keeps the word locked meanwhile.
#include <utility>

#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/os/sync.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint32_t kBusy = 1U << 31;  // the rest of a condition's word counts its waiters

void enqueue(const void* object, std::uint32_t mask) {
  machine.self->sleepsOn = addressOf(object);
  machine.self->sleepMask = mask;
  machine.self->isQueued = true;
}

void sleepUntilWoken(Order order = Order::Acquire) {
  Thread& self = *machine.self;
  accessHidden(self.handle(),
               once(loadOf(4, order, Operation::Sleep), Test::Equal, ++self.wakeUps));
}

void wake(Thread& sleeper, Order order) {
  sleeper.isQueued = false;
  accessHidden(sleeper.handle(), updateOf(4, Update::Add, 1, order, Operation::Wake));
}

// Calls visit for each sleeper until it returns false. By spawn tree, since thread ids depend on
// the order in which the search met the threads.
template <typename Matches, typename Visit>
bool forEachSleeper(Thread& thread, const void* object, Matches matches, Visit visit) {
  if (thread.isQueued && thread.sleepsOn == addressOf(object) && matches(thread) &&
      !visit(thread)) {
    return false;
  }
  for (std::uint32_t index = 0; index < thread.spawned; index++) {
    Thread& child = *thread.children[index];
    if (machine.exists(child) && !forEachSleeper(child, object, matches, visit)) return false;
  }
  return true;
}

// Wakes up to `count`, each possible set of them in some execution. Returns how many.
template <typename Matches>
std::uint32_t wakeSome(const void* object, std::uint32_t count, Matches matches,
                       Order order = Order::Release) {
  Thread& first = machine.thread(ThreadId{0});
  std::uint32_t left = 0;
  forEachSleeper(first, object, matches, [&](Thread&) { return ++left != 0; });
  const std::uint32_t woken = std::min(count, left);
  std::uint32_t wanted = woken;
  forEachSleeper(first, object, matches, [&](Thread& sleeper) {
    if (wanted == 0) return false;
    if (wanted == left-- || choose(2) == 0) {
      wanted--;
      wake(sleeper, order);
    }
    return true;
  });
  return woken;
}

// Returns whether the thread was still in the queue.
bool dequeue() { return std::exchange(machine.self->isQueued, false); }

Action lockCondition(Operation operation) {
  return updateOf(4, Update::Or, kBusy, Order::Relaxed, operation);
}

void unlockCondition(const void* condition, Value waiters) {
  accessHidden(addressOf(condition), storeOf(4, waiters, Order::Relaxed, Operation::Internal));
}

// A condition variable at the same address has another queue.
Address queueKeyOf(const void* word) { return addressOf(word) | kSecondWord; }

// The kernel's lock on a futex's queue orders all that its users did before, as here.
void lockFutex(const void* word, Operation operation, Order order = Order::Acquire) {
  accessHidden(queueKeyOf(word),
               inTurn(updateOf(4, Update::Exchange, kBusy, order, operation), Test::Equal, 0));
}

void unlockFutex(const void* word, Order order = Order::Release) {
  accessHidden(queueKeyOf(word), storeOf(4, 0, order, Operation::Internal));
}

// A thread's latest notification of an atomic. The queue's lock guards those of one atomic.
struct Notification {
  const void* atomic;
  ThreadId thread;
  Step step;
};
const RunState<RunList<Notification>> notifications;

// Whether an earlier notification was made in the knowledge of a later store than this read saw.
bool isOvertaken(const void* atomic, const Event& read) {
  const Graph& graph = machine.graph();
  const Graph::Location& location = graph.location(read.action.location);
  const auto positionSeenBy = [&](const Event& access) {
    return access.writes ? access.position : graph.positionOf(access.source);
  };
  return std::ranges::any_of(*notifications, [&](const Notification& notification) {
    if (notification.atomic != atomic) return false;
    const ConstView known =
        graph.happensBefore(graph.eventsOf(notification.thread)[notification.step]);
    const auto isNewer = [&](Stamp stamp) {
      const Event& access = graph[stamp];
      return access.step < known[indexOf(access.thread)] &&
             positionSeenBy(access) > positionSeenBy(read);
    };
    return std::ranges::any_of(location.writes, isNewer) ||
           std::ranges::any_of(location.reads, isNewer);
  });
}

}  // namespace

void sleepAt(const void* barrier, std::uint32_t round) {
  enqueue(barrier, round);
  sleepUntilWoken();
}

void wakeAllAt(const void* barrier, std::uint32_t round) {
  wakeSome(barrier, UINT32_MAX, [&](const Thread& sleeper) { return sleeper.sleepMask == round; });
}

void joinWaiters(const void* condition) {
  machine.self->skipsSleep = wakesSpuriously(condition, /*releasesLock=*/true);
  if (!machine.self->skipsSleep) queueAtCondition(condition);
}

void queueAtCondition(const void* condition) {
  const Action join = updateOf(4, Update::Add, 1, Order::Relaxed, Operation::ConditionWait);
  accessHidden(addressOf(condition), inTurn(join, Test::Below, kBusy));
  enqueue(condition, 0);
}

bool awaitSignal(const void* condition, Patience patience) {
  if (std::exchange(machine.self->skipsSleep, false)) return true;
  if (patience == Patience::Try) {
    const Action lock = inTurn(lockCondition(Operation::ConditionLeave), Test::Below, kBusy);
    const Value waiters = accessHidden(addressOf(condition), lock).old;
    const bool wasQueued = dequeue();
    unlockCondition(condition, waiters - (wasQueued ? 1 : 0));
    if (wasQueued) return false;
  }
  sleepUntilWoken();
  return true;
}

// As an update, since a load might see a waiter that has been woken since.
bool hasWaiters(const void* condition) {
  if (!machine.concurrent) return false;
  const Action look = updateOf(4, Update::Or, 0, Order::Relaxed, Operation::Internal);
  return accessHidden(addressOf(condition), inTurn(look, Test::Below, kBusy)).old != 0;
}

void signalWaiters(const void* condition, bool all) {
  if (!machine.concurrent) return;
  // With nobody waiting it only reads, so that such signals need no order among themselves.
  const Operation signal = all ? Operation::ConditionBroadcast : Operation::ConditionSignal;
  const Action lock = onlyIf(lockCondition(signal), Test::NotEqual, 0);
  const AtomicResult found = accessHidden(addressOf(condition), once(lock, Test::Below, kBusy));
  if (!found.wrote) return;
  const std::uint32_t woken =
      wakeSome(condition, all ? UINT32_MAX : 1, [](const Thread&) { return true; });
  unlockCondition(condition, found.old - woken);
}

FutexResult futexWait(const void* word, std::uint32_t expected, std::uint32_t mask,
                      Patience patience, bool mayWakeSpuriously) {
  const Address aligned = addressOf(word) & ~Address{3};  // the low bits only name a queue
  beginAddressWait(word);
  perform({.kind = Kind::Fence, .order = Order::SeqCst});  // the kernel has a full barrier here
  const bool sleeps = accessAtomic(aligned, loadOf(4, Order::Relaxed)).old == expected;
  if (sleeps && mayWakeSpuriously && wakesSpuriously(word, /*releasesLock=*/false)) {
    unlockFutex(word);
    return FutexResult::Woken;
  }
  return endAddressWait(word, sleeps, mask, patience);
}

void beginAddressWait(const void* address) { lockFutex(address, Operation::FutexWait); }

FutexResult endAddressWait(const void* word, bool sleeps, std::uint32_t mask, Patience patience) {
  if (sleeps) enqueue(word, mask);
  unlockFutex(word);
  if (!sleeps) return FutexResult::ValueDiffers;

  if (patience == Patience::Try) {
    lockFutex(word, Operation::Internal);
    const bool wasQueued = dequeue();
    unlockFutex(word);
    if (wasQueued) return FutexResult::TimedOut;
  }
  sleepUntilWoken();
  return FutexResult::Woken;
}

std::uint32_t futexWake(const void* word, std::uint32_t count, std::uint32_t mask) {
  if (!machine.concurrent) return 0;
  lockFutex(word, Operation::FutexWake);
  const std::uint32_t woken =
      wakeSome(word, count, [&](const Thread& sleeper) { return (sleeper.sleepMask & mask) != 0; });
  unlockFutex(word);
  return woken;
}

// These use plain events, since even relaxed ones would let two fences synchronise.
void beginAtomicWait(const void* atomic) { lockFutex(atomic, Operation::FutexWait, Order::Plain); }

void endAtomicWait(const void* atomic, bool sleeps) {
  if (sleeps) {
    // Nothing makes the waiter see the store that it has been notified of, but C++ promises to wake
    // it. It would then read again, which is the same as to read the newer value now.
    const Event& read = machine.graph().at(machine.id, machine.step - 1);
    if (operationOf(read.action) == Operation::Atomic && read.reads() &&
        isOvertaken(atomic, read)) {
      stopThread(Stop::Duplicate);
    }
    enqueue(atomic, kAnyFutexBit);
  }
  unlockFutex(atomic, Order::Plain);
  if (sleeps) sleepUntilWoken(Order::Plain);
}

void notifyAtomic(const void* atomic, bool all) {
  if (!machine.concurrent) return;
  lockFutex(atomic, Operation::FutexWake, Order::Plain);
  notifications->removeIf([&](const Notification& earlier) {
    return earlier.atomic == atomic && earlier.thread == machine.id;
  });
  notifications->push({atomic, machine.id, machine.step - 1});
  wakeSome(atomic, all ? UINT32_MAX : 1, [](const Thread&) { return true; }, Order::Plain);
  unlockFutex(atomic, Order::Plain);
}

}  // namespace heddle::runtime
