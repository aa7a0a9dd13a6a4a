// Rust's locks, condition variables, parking and once cells. See runtime/core/rust_roles.hpp.
#include "runtime/shims/rust/sync.hpp"

#include "runtime/choices/wake_ups.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"
#include "runtime/shims/pthreads/waiting_writers.hpp"
#include "runtime/shims/rust/panics.hpp"
#include "runtime/shims/rust/printing.hpp"
#include "runtime/shims/rust/threads.hpp"
#include "runtime/shims/rust/waits.hpp"

namespace heddle::runtime {
namespace {

using abi::RustRole;

// The library's own encodings.
constexpr std::uint32_t kMaxReaders = (1U << 30) - 2;
constexpr std::uint32_t kNotified = 1;
constexpr std::uint32_t kParked = UINT32_MAX;

// The role whose futex call is still to come.
struct Pending {
  Address word = 0;
  RustRole role{};
};
const PerThread<Pending> pending;

bool isPending(const void* word, RustRole role) {
  return pending->word == addressOf(word) && pending->role == role;
}

Action as(Operation operation, Action action) {
  action.tag = static_cast<std::uint8_t>(operation);
  action.weak = false;
  return action;
}

// A mutex, or a readers-writer lock for writing.
AtomicResult lock(Address word, const Action& exchange) {
  beginWaitAsWriter(word);
  const AtomicResult result = accessAtomic(
      word, inTurn(onlyIf(as(Operation::Lock, exchange), Test::Always, 0), Test::Equal, 0));
  endWaitAsWriter(word);
  return result;
}

// The caller's exchange of 0 for 1 stands for any count.
AtomicResult readLock(Address word, Patience patience) {
  const Action add = updateOf(4, Update::Add, 1, Order::Acquire, Operation::ReadLock);
  if (patience == Patience::Try) {
    if (hasWaitingWriter(word)) return {.old = kMaxReaders};
    const AtomicResult result = accessAtomic(word, onlyIf(add, Test::Below, kMaxReaders));
    if (result.wrote && result.old != 0) noteAttemptAmongReaders(word);
    return result;
  }
  const AtomicResult result = accessAtomic(word, inTurn(add, Test::Below, kMaxReaders));
  if (result.old != 0) maybeQueueBehindWriter(pointerTo(word));
  return result;
}

AtomicResult park(Address word, const Action& takeToken, Patience patience) {
  if (moveTokenForLibrary(word)) return {.old = kNotified};
  const Action action = as(Operation::Park, takeToken);
  if (wakesSpuriously(pointerTo(word), /*releasesLock=*/false)) return {.old = kNotified};
  if (patience == Patience::Wait) return accessAtomic(word, inTurn(action, Test::Equal, kNotified));
  const AtomicResult result = accessAtomic(word, onlyIf(action, Test::Equal, kNotified));
  if (!result.wrote) *pending = {word, RustRole::ParkWithTimeout};
  return result;
}

// Whatever else this load could see, the compare-exchange that follows it sees too.
AtomicResult lookAtOnce(Address word, const Action& load) {
  if (const std::optional<Value> initial = peekAtInitialValue(word, load.size))
    return {.old = *initial};
  return accessAtomic(word, load);
}

AtomicResult enterRustOnce(Address word, const Action& claim) {
  const auto running = static_cast<std::uint64_t>(claim.operand);
  const AtomicResult result =
      accessAtomic(word, inTurn(as(Operation::OnceEnter, claim), Test::NotEqual, running));
  noteOnceEntered();
  return result;
}

AtomicResult leaveRustOnce(Address word, const Action& exchange) {
  const AtomicResult result = accessAtomic(word, as(Operation::OnceFinish, exchange));
  noteOnceLeft();
  return result;
}

// A wait gives up its mutex straight after it has joined the waiters. The library may panic if they
// have different mutexes.
void noteMutexOfWait(Address mutex) {
  if (pending->role != RustRole::ConditionWait || pending->word == 0) return;
  checkWaitersShareMutex(pointerTo(pending->word), pointerTo(mutex));
  beginUse(pointerTo(pending->word), Use::Condition, pointerTo(mutex));
}

AtomicResult accessWithRole(RustRole role, Address word, const Action& action) {
  switch (role) {
    case RustRole::Lock:
      noteMutexWanted(word);
      return lock(word, action);
    case RustRole::TryLock:
      return accessAtomic(word, as(Operation::Lock, action));
    case RustRole::Unlock:
      noteMutexOfWait(word);
      noteRustUnlock();
      noteMutexReleased(word);
      return accessAtomic(word, as(Operation::Unlock, action));
    case RustRole::LookBeforeLocking:
      return {};
    case RustRole::ReadLock:
      return readLock(word, Patience::Wait);
    case RustRole::TryReadLock:
      return readLock(word, Patience::Try);
    case RustRole::ReadUnlock:
      return accessAtomic(word, as(Operation::ReadUnlock, action));
    case RustRole::ConditionWait:
      joinWaiters(pointerTo(word));
      *pending = {word, role};
      return {};
    case RustRole::NotifyOne:
    case RustRole::NotifyAll:
      useBytes(pointerTo(word), action.size);
      signalWaiters(pointerTo(word), role == RustRole::NotifyAll);
      *pending = {word, RustRole::NotifyAll};
      return {.wrote = true};
    case RustRole::Park:
      return park(word, action, Patience::Wait);
    case RustRole::ParkWithTimeout:
      return park(word, action, Patience::Try);
    case RustRole::EndOfTimedPark:
      if (!isPending(pointerTo(word), RustRole::ParkWithTimeout)) return accessAtomic(word, action);
      *pending = {};
      return {.old = kParked, .wrote = true};
    case RustRole::Unpark:
      return accessAtomic(word, as(Operation::Unpark, action));
    case RustRole::LookBeforeSleeping:
      if (isPending(pointerTo(word), RustRole::ParkWithTimeout)) return {.old = kParked};
      if (isPending(pointerTo(word), RustRole::ConditionWait)) return {};
      return accessAtomic(word, action);
    case RustRole::LookAtOnce:
      return lookAtOnce(word, action);
    case RustRole::EnterOnce:
      return enterRustOnce(word, action);
    case RustRole::LeaveOnce:
      return leaveRustOnce(word, action);
    default:
      return accessBookkeeping(role, word, action);
  }
}

}  // namespace

std::optional<FutexResult> finishRustWait(const void* word, Patience patience) {
  if (isPending(word, RustRole::ParkWithTimeout)) return FutexResult::TimedOut;
  if (!isPending(word, RustRole::ConditionWait)) return std::nullopt;
  *pending = {};
  const bool wasWoken = awaitSignal(word, patience);
  endUse(word);
  return wasWoken ? FutexResult::Woken : FutexResult::TimedOut;
}

bool finishRustWake(const void* word) {
  if (!isPending(word, RustRole::NotifyAll)) return false;
  *pending = {};
  return true;
}

}  // namespace heddle::runtime

heddle::abi::Exchanged __heddle_rust_atomic(void* address, std::uint32_t how,
                                            std::uint64_t expected, std::uint64_t operand,
                                            std::uint32_t role) {
  using namespace heddle;           // NOLINT(google-build-using-namespace)
  using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)
  Action action = updateOf(abi::sizeOf(how), abi::updateOf(how), operand, abi::orderOf(how));
  action.site = addressOf(__builtin_return_address(0));
  if (abi::isConditional(how)) action = onlyIf(action, Test::Equal, expected, abi::failureOf(how));
  const AtomicResult result =
      accessWithRole(static_cast<abi::RustRole>(role), addressOf(address), action);
  return {static_cast<std::uint64_t>(result.old), result.wrote ? 1U : 0U};
}
