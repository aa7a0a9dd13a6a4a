#include "runtime/shims/pthreads/waiting_writers.hpp"

#include <algorithm>

#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/os/hidden_words.hpp"

namespace heddle::runtime {
namespace {

const Refinement<std::vector<Address>> countedLocks("locks-that-count-writers");

bool countsWriters(Address lock) {
  return std::ranges::find(*countedLocks, lock) != countedLocks->end();
}

void addWriters(Address lock, Update update) {
  if (countsWriters(lock))
    accessHidden(lock, updateOf(4, update, 1, Order::Relaxed, Operation::Internal));
}

}  // namespace

void beginWaitAsWriter(Address lock) { addWriters(lock, Update::Add); }
void endWaitAsWriter(Address lock) { addWriters(lock, Update::Subtract); }

bool hasWaitingWriter(Address lock) {
  return countsWriters(lock) &&
         pollHidden(lock, loadOf(4, Order::Relaxed, Operation::Internal)).old != 0;
}

void noteAttemptAmongReaders(Address lock) {
  if (!machine.concurrent || countsWriters(lock)) return;
  countedLocks->push_back(lock);
  restartSearch();
}

}  // namespace heddle::runtime
