#include "runtime/loops/loops.hpp"

#include <algorithm>
#include <utility>

#include "runtime/choices/streaks.hpp"
#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/loops/iteration.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/loops/try_locks.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/os/clock.hpp"

namespace heddle::runtime {
namespace {

// What a loop remembers from one idle back edge to the next. All zero: nothing.
struct Memo {
  Step previousStart = 0;  // when backing off, of the last iteration; else of the first idle one
  std::uint8_t idleRounds = 0;  // 0 when backing off
  bool backsOff = false;
  bool hasLeapt = false;
  bool repeats = false;
};

const Refinement<bool> mayRetract("may-retract", true);
const Refinement<std::vector<Address>> neverGiveUp("never-give-up");

const Event& ownEvent(Step step) { return machine.graph().at(machine.id, step); }

bool sawTheSame(Step first, Step second) {
  const std::uint32_t count = machine.step - second;
  if (count == 0 || second - first != count) return false;
  for (std::uint32_t index = 0; index < count; index++) {
    const Event& before = ownEvent(first + index);
    const Event& now = ownEvent(second + index);
    // A write-back reads the previous round's.
    const Stamp source = before.writes ? machine.graph().stampOf(before) : before.source;
    if (before.action.site != now.action.site || now.source != source) return false;
  }
  return true;
}

// The thread is back where it was before its one read. If this run has only just added that read,
// the thread can as well not have been scheduled yet, and can wait for another value.
bool tryRetract(Mark start) {
  Thread& self = *machine.self;
  if (machine.step != start.steps + 1 || currentMark().entries != start.entries ||
      self.touchedMemory || loopsAreBounded() || !*mayRetract) {
    return false;
  }
  const Event& read = ownEvent(start.steps);
  const bool canTakeGuard = read.action.guard == Test::Always;
  if (!read.reads() || read.action.size > 8 || !canTakeGuard ||
      operationOf(read.action) == Operation::ConditionSignal ||
      operationOf(read.action) == Operation::ConditionBroadcast) {
    return false;
  }
  const std::uint64_t site = read.action.site;
  const auto value = static_cast<std::uint64_t>(machine.graph().valueRead(read));
  if (!machine.execution->retract(machine.id)) return false;
  if (machine.tracing) traceRetraction();
  setSteps(start.steps, machine.execution->currentOf(machine.id));
  self.idleSite = site;
  self.knownIdle = value;
  return true;
}

// A counter may grow for ever, long after it has stopped making a difference. It takes many rounds
// to be fairly sure of that, so the loop is remembered and need not show it in every run.
void countRepeatedRound(Repetition& repetition) {
  constexpr std::uint32_t kRoundsToLearn = 1U << 24;
  constexpr std::uint32_t kRoundsOnceLearnt = 128;
  if (++repetition.rounds == kRoundsOnceLearnt &&
      std::ranges::count(*neverGiveUp, repetition.loop) != 0) {
    stopSpinning(repetition.from, repetition.from);
  }
  if (repetition.rounds < kRoundsToLearn) return;
  noteAssumptionAt({"endless-back-off",
                    "this back-off loop did not give up in 16 million rounds, and never does"},
                   repetition.loop);
  neverGiveUp->push_back(repetition.loop);
  restartSearch();
}

// Only the counter moved. After two like iterations, further ones add no events.
Memo backOff(Address loop, Mark start, Memo memo, const Iteration& iteration) {
  Repetition& repetition = machine.self->repetition;
  if (memo.repeats && repetition.count != 0) {
    countRepeatedRound(repetition);
    return memo;
  }
  if (!machine.settings.search.reduce || iteration.locks || iteration.chooses) return {};
  if (!memo.backsOff || !sawTheSame(memo.previousStart, start.steps)) {
    return {.previousStart = start.steps, .backsOff = true};
  }
  noteAssumptionAt(
      {"back-off-rounds",
       "after two rounds that see the same, this back-off loop sees nothing new until it "
       "does something else"},
      loop);
  repetition = {.loop = loop, .from = start.steps, .count = machine.step - start.steps};
  return {.repeats = true};
}

Memo onBackEdge(Address loop, Address frame, Mark start, Memo memo, bool counting) {
  Repetition& repetition = machine.self->repetition;
  // The repetition belongs to an earlier visit to this loop.
  if (repetition.loop == loop && !memo.repeats) repetition.count = 0;

  const Iteration iteration = judgeIteration(start, frame);
  if (iteration.changes) return {};
  if (machine.self->isInStreak) {
    if (!counting) endStreak();
    return {};
  }
  if (machine.self->wokeSpuriouslyAt > start.steps) {
    if (!counting) judgeSpuriousIteration(start, iteration.gap);
    return memo;
  }
  if (iteration.changesLocals && (counting || (memo.hasLeapt && iteration.changesMoreThanTimes))) {
    return {.hasLeapt = memo.hasLeapt};
  }
  if (!machine.concurrent) {
    if (!counting) leaveStartUp();
    return {};
  }
  if (counting) return backOff(loop, start, memo, iteration);

  // Some iterations look idle and yet lead elsewhere: time has passed, another thread has had the
  // lock, or one has found it taken. They get further rounds.
  const Memo next{.previousStart = memo.idleRounds > 0 ? memo.previousStart : start.steps,
                  .idleRounds = static_cast<std::uint8_t>(memo.idleRounds + 1),
                  .hasLeapt = memo.hasLeapt || iteration.readsClock,
                  .repeats = memo.repeats};
  const bool hasGap = iteration.gap != kNoLocation;
  if ((iteration.readsClock && !memo.hasLeapt) ||
      memo.idleRounds <
          (hasGap ? 1 : 0) + (iteration.takesTriedLock ? roundsForFailedTries() : 0)) {
    if (iteration.readsClock) {
      noteAssumptionAt(
          {"year-leap", "this loop is tried again after a year has passed, and at no time between"},
          loop);
      advanceClockBy(kLeap);
    }
    return next;
  }

  // A repeated read is judged by the event that it stood for.
  const bool hasRepeated = repetition.loop != 0 && repetition.lastUsed >= start.steps;
  if (iteration.onlyReads() && memo.idleRounds == 0 && !hasRepeated && tryRetract(start)) return {};
  const Step judgeFrom = hasRepeated ? std::min(start.steps, repetition.from) : start.steps;
  if (!hasGap) stopSpinning(next.previousStart, judgeFrom);
  noteAssumptionAt(
      {"idle-lock-rounds",
       "this loop gives up a lock in each round, and two idle rounds stand for any number"},
      loop);
  // It waits in its next gap, so that others can have the lock.
  Thread& self = *machine.self;
  self.stopsAfterUnlocking = iteration.gap;
  self.idleFrom = next.previousStart;
  self.judgeFrom = judgeFrom;
  return {};
}

// Dropping a failed compare-exchange is sound only if its re-read is ordered at least as strongly
// as the load before it. The compiler pass proves that for the source's memory orders. The search
// for a fix overrides orders at run time, so check again here.
bool rereadsAsStrongly(Step attempt) {
  if (attempt == 0) return true;
  const Event& first = ownEvent(attempt - 1);
  for (Step step = attempt; step < machine.step; step++) {
    const Event& again = ownEvent(step);
    if (again.action.location == first.action.location && again.order < first.order) return false;
  }
  return true;
}

void onFailedAttempt(Address frame, Mark start, Mark afterScratch, bool reloaded) {
  if (!machine.settings.search.reduce || !machine.concurrent || machine.step == start.steps) return;
  if (machine.self->isInStreak) return;
  if (reloaded && machine.overridesOrders && !rereadsAsStrongly(start.steps)) return;
  const Iteration iteration = judgeIteration({afterScratch.entries, start.steps}, frame);
  if (iteration.changes || iteration.writes || iteration.readsClock) return;
  for (Step step = start.steps; step < machine.step; step++) {
    const Event& event = ownEvent(step);
    // The next attempt would read what this one stored.
    if (event.reads() && atomicObjectAt(event.action.location).ended) return;
  }
  if (!reloaded) stopSpinning(start.steps, start.steps);
  pruneIfStuck();
  stopThread(Stop::Duplicate);
}

// If a read was retracted, makes its second attempt wait for another value.
void guardAgainstIdling(Action& action) {
  Thread& self = *machine.self;
  if (self.idleSite == action.site) {
    action = once(action, Test::NotEqual, self.knownIdle);
    action.spins = true;
  }
  self.idleSite = 0;
}

// The earlier event that stands for this action of a back-off loop, or null once the loop moves on.
const Event* tryRepeat(const Action& action) {
  Repetition& repetition = machine.self->repetition;
  if (repetition.count == 0) return nullptr;
  const Event& event = ownEvent(repetition.from + repetition.next);
  Action placed = action;
  placed.location = event.action.location;
  if (placed != event.action || (event.accesses() && atomicObjectAt(placed.location).ended)) {
    repetition.count = 0;
    return nullptr;
  }
  repetition.lastUsed = machine.step;
  repetition.next = (repetition.next + 1) % repetition.count;
  return &event;
}

std::optional<AtomicResult> answerAccess(Action& action) {
  if (const Event* event = tryRepeat(action)) return resultOf(*event);
  guardAgainstIdling(action);
  return std::nullopt;
}

}  // namespace

bool stopRetracting() { return std::exchange(*mayRetract, false); }

void attachLoops(Observers& observers) {
  observers.answersAccess.attach(answerAccess);
  observers.repeatsEvent.attach(tryRepeat);
}

}  // namespace heddle::runtime

std::uint64_t __heddle_loop_idle(std::uint64_t mark, std::uint64_t memo, std::uint32_t counting) {
  using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)
  return std::bit_cast<std::uint64_t>(
      onBackEdge(addressOf(__builtin_return_address(0)), addressOf(__builtin_frame_address(0)),
                 std::bit_cast<Mark>(mark), std::bit_cast<Memo>(memo), counting != 0));
}

void __heddle_loop_retry(std::uint64_t mark, std::uint64_t afterScratch, std::uint32_t reloaded) {
  using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)
  onFailedAttempt(addressOf(__builtin_frame_address(0)), std::bit_cast<Mark>(mark),
                  std::bit_cast<Mark>(afterScratch), reloaded != 0);
}

void __heddle_loop_exit() { heddle::runtime::machine.self->repetition.count = 0; }

// The passes use the call to recognise back-off loops. It has no effect of its own.
void __heddle_pause() {}
