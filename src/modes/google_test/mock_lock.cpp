#include "modes/google_test/mock_lock.hpp"

#include <algorithm>

#include "runtime/core/layout.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/plain.hpp"

namespace heddle::runtime {
namespace {

// No other lock is relaxed.
std::vector<LocationId> mockLocksHeld(ThreadId thread, Step steps) {
  std::vector<LocationId> held;
  for (Step step = 0; step < steps; step++) {
    const Action& action = machine.graph().at(thread, step).action;
    if (action.order != Order::Relaxed) continue;
    if (operationOf(action) == Operation::Lock) held.push_back(action.location);
    if (operationOf(action) == Operation::Unlock) std::erase(held, action.location);
  }
  return held;
}

// Whether the running thread holds such a lock, which `other` also held after `steps` events.
bool sharesMockLock(ThreadId other, Step steps) {
  const std::vector<LocationId> ours = mockLocksHeld(machine.id, machine.step);
  return std::ranges::find_first_of(ours, mockLocksHeld(other, steps)) != ours.end();
}

}  // namespace

void attachMockLock(Observers& observers) { observers.excusesRace.attach(sharesMockLock); }

}  // namespace heddle::runtime

using namespace heddle;           // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

int __heddle_mock_lock(void* word) {
  const Action take = updateOf(4, Update::Exchange, 1, Order::Relaxed, Operation::Lock);
  accessAtomic(addressOf(word), inTurn(take, Test::Equal, 0));
  return 0;
}

// All threads store the same value, so this races with nothing that a read would not.
void __heddle_mock_store(const void** address, const void* value) {
  readBytes(static_cast<const void*>(address), sizeof value);
  *address = value;
}

int __heddle_mock_unlock(void* word) {
  accessAtomic(addressOf(word), storeOf(4, 0, Order::Relaxed, Operation::Unlock));
  return 0;
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
