#include "runtime/loops/try_locks.hpp"

#include <algorithm>

#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/locations.hpp"

namespace heddle::runtime {
namespace {

// Loops that failed try each other could raise it for ever.
constexpr int kMaxRounds = 3;

const Refinement<std::vector<Address>> triedLocks("probed-locks");
const Refinement<int> rounds("rounds-for-probes");

bool takesLock(const Event& write) {
  const Operation operation = operationOf(write.action);
  return write.writes && (operation == Operation::Lock || operation == Operation::ReadLock ||
                          operation == Operation::SemaphoreWait);
}

// A failed try that is itself part of waiting can be dropped together with what it saw.
bool isFailedTryOf(const Event& read, const Thread& holder) {
  if (!read.reads() || read.writes || read.blocked || read.source == kInitial ||
      read.thread == holder.id || isPartOfWaiting(read)) {
    return false;
  }
  const Event& source = machine.graph()[read.source];
  return source.thread == holder.id && takesLock(source);
}

bool learnFrom(const Thread& spinner) {
  const Graph& graph = machine.graph();
  bool learnt = false;
  bool isTriedNow = false;
  int tries = 0;
  for (const Event& read : graph.events()) {
    if (!isFailedTryOf(read, spinner)) continue;
    tries++;
    if (graph[read.source].step < spinner.judgeFrom) continue;
    isTriedNow = true;
    if (hasFailedTry(read.action.location)) continue;
    triedLocks->push_back(atomicObjectAt(read.action.location).address);
    learnt = true;
  }
  if (!isTriedNow) return false;
  if (tries > kMaxRounds) {
    noteAssumption(
        {"try-lock-rounds",
         "failed attempts on a lock notice at most 3 rounds of a loop that polls under it"});
    tries = kMaxRounds;
  }
  learnt = learnt || tries > *rounds;
  *rounds = std::max(*rounds, tries);
  return learnt;
}

bool waitsByLocking(const Thread& thread) {
  if (thread.stop != Stop::Spinning || !machine.exists(thread)) return false;
  for (Step step = thread.judgeFrom; step < machine.graph().eventsOf(thread.id).size(); step++) {
    if (takesLock(machine.graph().at(thread.id, step))) return true;
  }
  return false;
}

}  // namespace

bool learnFromFailedTries() {
  if (machine.execution->isAbandoned()) return false;
  return std::ranges::any_of(machine.threads, [](const auto& thread) {
    return waitsByLocking(*thread) && learnFrom(*thread);
  });
}

bool hasFailedTry(LocationId lock) {
  return std::ranges::find(*triedLocks, atomicObjectAt(lock).address) != triedLocks->end();
}

int roundsForFailedTries() { return *rounds; }

}  // namespace heddle::runtime
