#include "checker/ending.hpp"

#include <algorithm>

#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/loops/periods.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/shims/libc/lifecycle.hpp"
#include "runtime/shims/rust/threads.hpp"

namespace heddle::runtime {
namespace {

using State = Execution::State;

const Event& lastEventOf(const Thread& thread) {
  return machine.graph()[machine.graph().latest(thread.id)];
}

// Whether the access would go the same way if it were made again now.
bool isCurrent(const Event& access) {
  const Graph& graph = machine.graph();
  if (access.action.blind) return true;
  const LocationId location = access.action.location;
  const Stack<Stamp>& writes = graph.location(location).writes;
  const std::uint32_t seen = access.writes ? access.position : graph.positionOf(access.source);
  for (std::uint32_t index = seen; index < writes.size(); index++) {
    const Event& later = graph[writes[index]];
    if (!writesBack(later) && !isInPeriod(later)) return false;
  }
  if (!access.reads() || (access.writes && !isOfValue(access) && !writesBack(access))) return true;
  // The next period would write that again before it reads it.
  if (access.source != kInitial && graph[access.source].thread == access.thread &&
      isPartOfWaiting(graph[access.source])) {
    return true;
  }
  return graph.valueRead(access) == graph.valueOf(location, graph.lastWrite(location));
}

bool spinsForEver(const Thread& thread) {
  const Graph& graph = machine.graph();
  for (Step step = thread.judgeFrom; step < graph.eventsOf(thread.id).size(); step++) {
    const Event& event = graph.at(thread.id, step);
    if (isOrdinaryOutcome(event)) continue;
    if (event.action.kind == Kind::Choice && event.action.weak && event.value != 0) return false;
    if (event.spurious || (event.accesses() && !isCurrent(event))) return false;
  }
  return !thread.movesOn;
}

bool isBlockedForEver(const Event& wait) {
  return wait.action.spins ? isCurrent(wait)
                           : wait.source == machine.graph().lastWrite(wait.action.location);
}

// The writer that holds up a reader whose last event gave the lock back, or kNoThread.
ThreadId writerAhead(const Thread& reader) {
  const Graph& graph = machine.graph();
  const LocationId lock = lastEventOf(reader).action.location;
  for (const Stamp read : graph.location(lock).reads) {
    if (graph[read].blocked && operationOf(graph[read].action) == Operation::Lock)
      return graph[read].thread;
  }
  return kNoThread;
}

Waiter describeWaiter(const Thread& thread) {
  Waiter waiter{.what = Waiter::For::Loop, .point = thread.waitingAt};
  waiter.point.thread = thread.id;
  const State state = machine.execution->stateOf(thread.id);
  if (state == State::Joining) {
    waiter.what = Waiter::For::Thread;
    waiter.other = machine.execution->pendingOf(thread.id).otherThread();
  } else if (thread.stop == Stop::BehindWriter) {
    waiter.what = Waiter::For::Object;
    waiter.operation = Operation::ReadLock;
    waiter.other = writerAhead(thread);
  } else if (state == State::Blocked) {
    const Event& wait = lastEventOf(thread);
    if (!wait.action.spins) waiter.what = Waiter::For::Object;
    waiter.operation = operationOf(wait.action);
    const bool hasHolder = waiter.operation == Operation::Lock ||
                           waiter.operation == Operation::ReadLock ||
                           waiter.operation == Operation::OnceEnter;
    if (hasHolder && wait.source != kInitial) {
      const Event& taken = machine.graph()[wait.source];
      if (operationOf(taken.action) != Operation::ReadUnlock) waiter.other = taken.thread;
    } else if (hasHolder) {
      waiter.other = ThreadId{0};  // taken before there were other threads
    }
  }
  return waiter;
}

// Whether the thread is one of the lock's readers, as its accesses to the lock show.
bool isReaderOf(const Thread& thread, LocationId lock) {
  const Graph& graph = machine.graph();
  // Only the first thread can have taken it before the first event. A larger value is no count.
  constexpr Value kMostReaders = 1 << 20;
  const Value initial = graph.location(lock).initial;
  int held = thread.parent == kNoThread && initial < kMostReaders ? static_cast<int>(initial) : 0;
  for (const Stamp stamp : graph.location(lock).writes) {
    if (graph[stamp].thread != thread.id) continue;
    const Operation operation = operationOf(graph[stamp].action);
    if (operation == Operation::ReadLock) held++;
    if (operation == Operation::ReadUnlock) held--;
    if (operation == Operation::Unlock) held = 0;
  }
  return held > 0;
}

// Whether `thread` cannot go on before `other` does, because of a lock, an initialiser, a join or
// the end of a scope.
bool isHeldUpBy(const Thread& thread, const Thread& other) {
  const State state = machine.execution->stateOf(thread.id);
  if (state == State::Ended) return false;
  if (state == State::Blocked && operationOf(lastEventOf(thread).action) == Operation::Lock &&
      isReaderOf(other, lastEventOf(thread).action.location)) {
    return true;
  }
  if (state == State::Blocked && operationOf(lastEventOf(thread).action) == Operation::ScopeEnd)
    return isInAwaitedScope(thread.id, other.id);
  return describeWaiter(thread).other == other.id;
}

// Extends a path of threads, each held up by the next, until it leads back to its first.
bool closeCycle(std::vector<const Thread*>& path, std::vector<bool>& isVisited) {
  for (const auto& next : machine.threads) {
    if (!machine.exists(*next) || !isHeldUpBy(*path.back(), *next)) continue;
    if (next.get() == path.front()) return true;
    if (isVisited[indexOf(next->id)]) continue;
    isVisited[indexOf(next->id)] = true;
    path.push_back(next.get());
    if (closeCycle(path, isVisited)) return true;
    path.pop_back();
  }
  return false;
}

// Empty if the waiting threads merely wait for work, or for a thread that does.
std::vector<const Thread*> findCycleOfWaits() {
  for (const auto& first : machine.threads) {
    if (!machine.exists(*first) || machine.execution->stateOf(first->id) == State::Ended) continue;
    const Waiter waiter = describeWaiter(*first);
    if (waiter.other == kNoThread && waiter.operation != Operation::Lock) continue;
    std::vector<const Thread*> path{first.get()};
    std::vector<bool> isVisited(machine.threads.size());
    if (closeCycle(path, isVisited)) return path;
  }
  return {};
}

Fault describeCycleAtExit() {
  const std::vector<const Thread*> cycle = findCycleOfWaits();
  Fault fault{.verdict = Verdict::Deadlock};
  for (std::size_t index = 0; index < cycle.size(); index++) {
    fault.waiters.push_back(describeWaiter(*cycle[index]));
    fault.waiters.back().other = cycle[(index + 1) % cycle.size()]->id;
  }
  fault.point = fault.waiters.front().point;
  return fault;
}

}  // namespace

Ending classifyEnding() {
  const Execution& execution = *machine.execution;
  bool isStale = execution.isAbandoned();
  bool isCut = false;
  bool isWaiting = false;
  bool isBehindWriter = false;
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    const State state = execution.stateOf(thread->id);
    if (state == State::Ended) continue;
    if (thread->stop == Stop::Assumption) return Ending::AssumedAway;
    isCut = isCut || thread->stop == Stop::Bound;
    isWaiting = true;
    isStale = isStale || thread->stop == Stop::Duplicate;
    if (isStale) continue;
    if (state == State::Blocked) isStale = !isBlockedForEver(lastEventOf(*thread));
    if (thread->stop == Stop::BehindWriter) {
      isBehindWriter = true;
      isStale = writerAhead(*thread) == kNoThread;
    }
    if (thread->stop == Stop::Spinning) isStale = !spinsForEver(*thread);
  }
  if (isCut) return Ending::Cut;
  if (isStale) return Ending::Stale;
  if (!isWaiting) return Ending::Complete;
  if (!machine.exited) return Ending::Hung;
  if (!findCycleOfWaits().empty() && !isAllowed(Allowance::LockCycleAtExit)) return Ending::Hung;
  // The reader also passes the writer, in another execution.
  return isBehindWriter ? Ending::Stale : Ending::Complete;
}

Fault describeHang() {
  if (machine.exited) return describeCycleAtExit();
  Fault fault{.verdict = Verdict::Deadlock};
  for (const auto& thread : machine.threads) {
    if (machine.exists(*thread) && machine.execution->stateOf(thread->id) != State::Ended &&
        !awaitsLastThread(*thread)) {
      fault.waiters.push_back(describeWaiter(*thread));
    }
  }
  // A loop says most about the cause, and a join least.
  const Waiter& chief = *std::ranges::max_element(fault.waiters, {}, &Waiter::what);
  if (chief.what == Waiter::For::Loop) fault.verdict = Verdict::Livelock;
  fault.point = chief.point;
  return fault;
}

}  // namespace heddle::runtime
