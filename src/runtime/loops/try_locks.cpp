#include "runtime/loops/try_locks.hpp"

#include <algorithm>

#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/locations.hpp"

namespace heddle::runtime {
namespace {

struct PolledLock {
  Address address;
  std::uint32_t poller;  // the thread's slot
  bool isTried;
};
const Refinement<std::vector<PolledLock>> polledLocks("polled-locks");

bool isTriedInRun(const PolledLock& lock) {
  const Graph& graph = machine.graph();
  return std::ranges::any_of(graph.usedLocations(), [&](LocationId location) {
    if (indexOf(location) >= atomicObjects->size() ||
        atomicObjectAt(location).address != lock.address)
      return false;
    return std::ranges::any_of(graph.location(location).reads, [&](Stamp read) {
      return (isTry(graph[read].action) || isOfValue(graph[read])) &&
             machine.thread(graph[read].thread).slot != lock.poller;
    });
  });
}

}  // namespace

bool takesTriedLock(Step from) {
  const std::size_t known = polledLocks->size();
  bool isTried = false;
  for (Step step = from; step < machine.step; step++) {
    const Event& event = machine.graph().at(machine.id, step);
    if (!event.writes || !takesLock(event.action)) continue;
    const PolledLock taken{atomicObjectAt(event.action.location).address, machine.self->slot,
                           false};
    const auto found = std::ranges::find_if(*polledLocks, [&](const PolledLock& lock) {
      return lock.address == taken.address && lock.poller == taken.poller;
    });
    if (found == polledLocks->end()) {
      polledLocks->push_back(taken);
    } else {
      isTried = isTried || found->isTried;
    }
  }
  if (polledLocks->size() > known) restartSearch();
  return isTried;
}

bool learnFromTries() {
  bool hasLearnt = false;
  for (PolledLock& lock : *polledLocks) {
    if (!lock.isTried && isTriedInRun(lock)) hasLearnt = lock.isTried = true;
  }
  return hasLearnt;
}

}  // namespace heddle::runtime
