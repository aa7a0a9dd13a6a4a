#include "runtime/choices/wake_ups.hpp"

#include <algorithm>

#include "runtime/choices/uncounted.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/footprint.hpp"
#include "runtime/memory/locations.hpp"

namespace heddle::runtime {
namespace {

// Call stacks of waits to which late arrival does not apply.
const Refinement<std::vector<std::uint64_t>> contestedWaits("contested-waits");

// A thread's latest wait.
struct Wait {
  std::uint64_t stack = 0;
  Address object = 0;
  Mark called;
  Stretch approach;  // from its lock to the head of its loop
  bool mayArriveLate = false;
  bool isLogged = false;  // all its accesses since its lock are in the write log

  // The latest idle iteration that woke spuriously and yet went on.
  std::optional<Mark> idleEnd;
  Stretch idleTest;  // from its head to its wait
};
const PerThread<Wait> waits;

const Event& ownEvent(Step step) { return machine.graph().at(machine.id, step); }

Mark loopHead() { return std::bit_cast<Mark>(__heddle_state.loopHead); }

bool isAtOrAfter(Mark mark, Mark earlier) {
  return mark.steps >= earlier.steps && mark.entries - earlier.entries < kLogSize;
}

// Nothing that the thread could still do is new, and the choice keeps others from revisiting it.
[[noreturn]] void dropRun() {
  machine.execution->abandon();
  stopThread(Stop::Duplicate);
}

bool loadsTheSame(Stretch first, Stretch second) {
  const Step count = first.to.steps - first.from.steps;
  if (count != second.to.steps - second.from.steps) return false;
  for (Step index = 0; index < count; index++) {
    const Event& before = ownEvent(first.from.steps + index);
    const Event& now = ownEvent(second.from.steps + index);
    if (now.writes || now.action.site != before.action.site || now.source != before.source)
      return false;
  }
  return true;
}

// Whether the thread has only gone round to the wait that it left, and found all as it was.
bool isBackAtSameWait(const Wait& previous, std::uint64_t stack) {
  return previous.idleEnd && previous.isLogged && previous.stack == stack &&
         loadsTheSame(previous.idleTest, {*previous.idleEnd, currentMark()}) &&
         loopHead() == *previous.idleEnd && !hasPlainConflict(*machine.self, previous.idleTest);
}

bool mayArriveLate(const Wait& wait) {
  const Thread& self = *machine.self;
  return wait.isLogged && self.latestLock.steps != 0 && isAtOrAfter(loopHead(), self.latestLock) &&
         onlyAccessesMemory(self, wait.approach) &&
         std::ranges::count(*contestedWaits, wait.stack) == 0;
}

LocationId lockOf(const Wait& wait) {
  return ownEvent(wait.approach.from.steps - 1).action.location;
}

bool learnIfContested(const Thread& sleeper) {
  const Wait& wait = waits.of(sleeper.id);
  if (!hasPlainConflict(sleeper, wait.approach) && !hasStaleLoad(sleeper, wait.approach))
    return false;
  contestedWaits->push_back(wait.stack);
  return true;
}

// Whether, had the thread been in the queue, a signal would have woken it by now and robbed nobody.
bool hasMissedSignal(const Wait& wait) {
  const Graph& graph = machine.graph();
  const Event& choice = ownEvent(wait.called.steps);
  const std::uint32_t end = indexOf(machine.execution->currentOf(machine.id));
  for (std::uint32_t index = indexOf(graph.stampOf(choice)); index < end; index++) {
    const Event& signal = graph[Stamp{index}];
    const Operation operation = operationOf(signal.action);
    const bool hasRoom = operation == Operation::ConditionBroadcast ||
                         (operation == Operation::ConditionSignal && !signal.writes);
    if (hasRoom && views::holds(machine.clock, signal) &&
        views::holds(graph.happensBefore(Stamp{index}), choice) &&
        atomicObjectAt(signal.action.location).address == wait.object) {
      return true;
    }
  }
  return false;
}

void noteLock() {
  Thread& self = *machine.self;
  if (self.awaitsLock && self.wokeSpuriouslyAt != 0) {
    self.awaitsLock = false;
    if (hasMissedSignal(*waits)) stopThread(Stop::Duplicate);
  } else if (self.awaitsLock && ownEvent(machine.step - 1).action.location == lockOf(*waits)) {
    self.awaitsLock = false;
    if (learnIfContested(self)) restartSearch();
  }
  self.latestLock = currentMark();
  beginFootprint();
}

}  // namespace

bool wakesSpuriously(const void* object, bool releasesLock) {
  if (!machine.settings.spuriousWakeups) {
    noteAssumption({"no-spurious-wakeups", "no wait ends spuriously (--no-spurious-wakeups)"});
    return false;
  }
  if (!machine.concurrent) leaveStartUp();
  Thread& self = *machine.self;
  self.wokeSpuriouslyAt = 0;
  if (machine.observers.isUndisturbed()) return false;

  Wait& wait = *waits;
  const std::uint64_t stack = hashOfCallStack();
  if (isBackAtSameWait(wait, stack)) stopThread(Stop::Duplicate);
  wait.stack = stack;
  wait.object = addressOf(object);
  wait.called = currentMark();
  wait.approach = {self.latestLock, loopHead()};
  wait.isLogged = releasesLock && isFootprintWhole();
  wait.mayArriveLate = mayArriveLate(wait);

  const auto tag = static_cast<std::uint8_t>(Operation::SpuriousWakeUp);
  const bool isSpurious =
      perform({.operand = 2, .kind = Kind::Choice, .weak = true, .tag = tag}).value != 0;
  if (isSpurious) {
    *isUncounted = true;
    self.wokeSpuriouslyAt = machine.step;
    self.awaitsLock = releasesLock;
    beginFootprint();
  } else {
    wait.idleEnd.reset();
    self.awaitsLock = wait.mayArriveLate;
  }
  return isSpurious;
}

void judgeSpuriousIteration(Mark start, LocationId gap) {
  Thread& self = *machine.self;
  Wait& wait = *waits;
  const Mark end = currentMark();
  if (gap == kNoLocation) {
    // Only a read after the wake-up could have gone another way, or raced.
    const Stretch afterWaking{{wait.called.entries, self.wokeSpuriouslyAt}, end};
    if (isFootprintWhole() && staysWithin(afterWaking, {})) dropRun();
    stopThread(Stop::Duplicate);
  }

  // The watch covers the approach. So it must include all that decides whether the loop goes round.
  const bool isLateArrival =
      wait.mayArriveLate && isAtOrAfter(start, wait.approach.from) && lockOf(wait) == gap &&
      self.latestLock.steps == self.wokeSpuriouslyAt + 2 && isFootprintWhole() &&
      staysWithin({self.latestLock, end}, wait.approach);
  if (isLateArrival) dropRun();

  // Two such iterations in a row are one that waited for longer.
  if (wait.idleEnd == start) stopThread(Stop::Duplicate);
  wait.idleEnd = end;
  wait.idleTest = {start, wait.called};
}

bool learnFromSleepers() {
  return std::ranges::any_of(machine.threads, [](const auto& thread) {
    return thread->awaitsLock && thread->wokeSpuriouslyAt == 0 && machine.exists(*thread) &&
           learnIfContested(*thread);
  });
}

void attachWakeUps(Observers& observers) { observers.lockTaken.attach(noteLock); }

}  // namespace heddle::runtime
