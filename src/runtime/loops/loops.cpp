#include "runtime/loops/loops.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "runtime/choices/wake_ups.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/loops/counters.hpp"
#include "runtime/loops/gaps.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/loops/periods.hpp"
#include "runtime/memory/footprint.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/time/cycles.hpp"

namespace heddle::runtime {
namespace {

// An elastic counter costs a choice in each round, so it must save at least this many.
constexpr std::uint64_t kFewestSkipped = 3;
// Rounds without events are cheap, and may print.
constexpr std::uint64_t kFewestSkippedQuietly = 1000;

const Refinement<bool> mayRetract("may-retract", true);

// The thread's state at one head of a loop.
struct Head {
  std::uint64_t registers;
  std::uint32_t memory;
  std::uint32_t round;
  Mark mark;
};

// One passage of a thread through a loop. It lies in the frame of the loop's function, so snapshots
// cover it. The function clears its first word on entry, and the first back edge does the rest.
struct Visit {
  static constexpr std::uint32_t kRecent = 6;

  std::uint32_t rounds;
  bool hasSpareRound;          // an idle round that the counter's present zone can do without
  bool followsIdleRound;       // which stepped the counter within its zone, from `idleStart`
  std::uint32_t elasticSince;  // a round, or 0
  std::uint32_t steppedAt;     // the latest round that changed the counter's name
  Step idleStart;
  Step gapSeries;        // 0 unless the state repeated at the latest head
  std::uint32_t memory;  // the sum of the rounds' effects
  std::uint32_t heads;   // since the latest change that cannot be taken back
  Nanoseconds sleep;     // of the round that made the counter elastic
  std::array<Head, kRecent> recent;
  Head anchor;

  void remember(const Head& head) {
    recent[heads++ % kRecent] = head;
    if (std::has_single_bit(heads)) anchor = head;
  }
};
static_assert(sizeof(Visit) <= abi::kVisitSize);

const Event& ownEvent(Step step) { return machine.graph().at(machine.id, step); }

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

class BackEdge {
 public:
  BackEdge(Visit& visit, Address loop, Address frame, Mark start, const abi::Counter* counter)
      : visit_(visit),
        loop_(loop),
        frame_(frame),
        start_(start),
        counter_(counter),
        count_(counter != nullptr ? counter->after : 0) {}

  // `before` and `after` stand for the registers other than the counter. Returns its next value.
  std::uint64_t take(std::uint64_t before, std::uint64_t after) {
    if (visit_.rounds == 0) begin(before);
    visit_.rounds++;
    const bool steps = counter_ != nullptr &&
                       nameOf(*counter_, counter_->before) != nameOf(*counter_, counter_->after);
    // Most loops are at work, and their registers show it. Those need no look at the log.
    if (before == after && (machine.concurrent || !steps)) {
      round_ = judgeIteration(start_, frame_);
      visit_.memory += round_->effect;
      if (round_->isIrreversible) visit_.heads = 0;
    }
    if (counter_ != nullptr) followCounter(steps);
    if (!compareHeads(after)) return count_;
    if (visit_.elasticSince != 0 && choosesToSkip()) {
      visit_.remember(headWith(after));
      skipToNextZone();
      round_.reset();
      if (!compareHeads(after)) return count_;
    }
    visit_.remember(headWith(after));
    return count_;
  }

 private:
  void begin(std::uint64_t registers) {
    std::memset(&visit_, 0, offsetof(Visit, recent));
    if (counter_ != nullptr) registers = mix(nameOf(*counter_, counter_->before), registers);
    visit_.remember({.registers = registers, .mark = start_});
  }

  [[nodiscard]] Head headWith(std::uint64_t registers) const {
    if (visit_.elasticSince != 0) {
      registers = mix(mix(1, visit_.elasticSince), registers);
    } else if (counter_ != nullptr) {
      registers = mix(nameOf(*counter_, count_), registers);
    }
    return {registers, visit_.memory, visit_.rounds, currentMark()};
  }

  void leaveZone() {
    visit_.elasticSince = 0;
    visit_.hasSpareRound = visit_.followsIdleRound = false;
  }

  void followCounter(bool steps) {
    if (steps) visit_.steppedAt = visit_.rounds;
    if (!staysInZone(*counter_)) return leaveZone();
    const bool isIdle = steps && round_ && !round_->changes && !round_->readsClock &&
                        machine.settings.search.reduce && machine.settings.unroll == 0;
    const bool followsIdle = std::exchange(visit_.followsIdleRound, isIdle);
    const Step previous = std::exchange(visit_.idleStart, start_.steps);
    if (!isIdle || visit_.elasticSince != 0) return;

    const std::uint64_t left = stepsToNextZone(*counter_, count_);
    visit_.sleep = round_->sleep;
    if (machine.step == start_.steps) {
      if (left >= kFewestSkippedQuietly) skipToNextZone();
      return;
    }
    if (round_->gap == kNoLocation && isUnnoticeable(*round_, start_.steps))
      visit_.hasSpareRound = true;
    if (left >= kFewestSkipped && !machine.observers.countsRounds() &&
        isRepeatable(*round_, start_.steps, followsIdle ? std::optional(previous) : std::nullopt)) {
      visit_.elasticSince = visit_.rounds;
    }
  }

  // The first run skips, since that is the quicker way to the end.
  static bool choosesToSkip() {
    const auto tag = static_cast<std::uint8_t>(Operation::SkipRounds);
    return perform({.operand = 2, .kind = Kind::Choice, .tag = tag}).value == 0;
  }

  void skipToNextZone() {
    const std::uint64_t rounds = stepsToNextZone(*counter_, count_);
    count_ = (count_ + rounds * counter_->step) & counter_->mask;
    if (visit_.sleep != 0) {
      const Value total = Value{rounds} * static_cast<std::uint64_t>(visit_.sleep);
      advanceClockBy(static_cast<Nanoseconds>(std::min<Value>(total, INT64_MAX)));
    }
    machine.self->watchedLock = kNoLocation;
    leaveZone();
  }

  // Returns false if the round has been retracted.
  bool compareHeads(std::uint64_t registers) {
    const Head now = headWith(registers);
    const Step series = std::exchange(visit_.gapSeries, 0);
    const std::uint32_t kept = std::min(visit_.heads, Visit::kRecent);
    for (std::uint32_t age = 0; age < kept + (visit_.heads > kept ? 1 : 0); age++) {
      const Head earlier =
          age < kept ? visit_.recent[(visit_.heads - 1 - age) % Visit::kRecent] : visit_.anchor;
      const bool isJudged = round_ && earlier.mark == start_;
      if (earlier.registers != now.registers || (!isJudged && earlier.memory != now.memory))
        continue;
      const Iteration period = isJudged ? *round_ : judgeIteration(earlier.mark, frame_);
      if (!period.changes) return onRepeat(earlier, now, period, series);
      if (period.isIrreversible) break;
    }
    return true;
  }

  bool onRepeat(const Head& earlier, const Head& now, const Iteration& period, Step series) {
    if (!machine.concurrent) {
      leaveStartUp();
      return true;
    }
    const bool isOneRound = earlier.round + 1 == now.round && visit_.steppedAt != now.round;
    bool movesOn = visit_.elasticSince != 0 && visit_.steppedAt > earlier.round;
    if (machine.self->wokeSpuriouslyAt > start_.steps && isOneRound && !period.publishes &&
        !period.hasTransients) {
      judgeSpuriousIteration(start_, period.gap);
    } else if (const TimeInCycle time = judgeTime(earlier.mark); time == TimeInCycle::Differs) {
      visit_.heads = 0;
      return true;
    } else if (time == TimeInCycle::RunsOut) {
      movesOn = true;
    }
    if (period.gap != kNoLocation) {
      visit_.gapSeries = series != 0 ? series : machine.step;
      noteIdleRounds(earlier.mark.steps);
      watchForGap({loop_, visit_.gapSeries, now.registers, period, movesOn});
    } else if (isOneRound && !movesOn && visit_.elasticSince == 0 && period.onlyReads() &&
               tryRetract(start_)) {
      visit_.rounds--;
      return false;
    } else {
      endPeriod(loop_, earlier.mark.steps, period, movesOn);
      visit_.heads = 0;  // periods must not overlap, so that each can be left out alone
    }
    return true;
  }

  Visit& visit_;
  Address loop_;
  Address frame_;
  Mark start_;
  const abi::Counter* counter_;
  std::uint64_t count_;
  std::optional<Iteration> round_;
};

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

}  // namespace

bool stopRetracting() { return std::exchange(*mayRetract, false); }

}  // namespace heddle::runtime

using namespace heddle;           // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

std::uint64_t __heddle_loop_round(void* visit, std::uint64_t mark, std::uint64_t before,
                                  std::uint64_t after, const abi::Counter* counter) {
  return BackEdge(*static_cast<Visit*>(visit), addressOf(__builtin_return_address(0)),
                  addressOf(__builtin_frame_address(0)), std::bit_cast<Mark>(mark), counter)
      .take(before, after);
}

void __heddle_loop_retry(std::uint64_t mark, std::uint64_t afterScratch, std::uint32_t reloaded) {
  onFailedAttempt(addressOf(__builtin_frame_address(0)), std::bit_cast<Mark>(mark),
                  std::bit_cast<Mark>(afterScratch), reloaded != 0);
}

// Without the spare round the thread leaves the loop in the same zone, and so does all the same.
void __heddle_loop_exit(const void* visit) {
  if (!static_cast<const Visit*>(visit)->hasSpareRound) return;
  stopThread(Stop::Duplicate);
}

// The passes call this where they have left a counter's overflow check out of their reckoning.
extern "C" [[gnu::visibility("default")]] void __heddle_counter_is_watchdog() {  // NOLINT
  if (!machine.concurrent) return;
  noteAssumptionAt(
      {"counter-watchdog",
       "this watchdog does not fire: the loop's counter overflows only after billions of rounds"},
      addressOf(__builtin_return_address(0)));
}

// The passes use the call to recognise back-off loops. It has no effect of its own.
void __heddle_pause() {}
