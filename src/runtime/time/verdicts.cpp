#include "runtime/time/verdicts.hpp"

#include <algorithm>

#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/time/decisions.hpp"
#include "runtime/time/stamps.hpp"
#include "runtime/time/watchdogs.hpp"

namespace heddle::runtime::time {
namespace {

// The first fault that follows from a suspect failure, and the threads that have met one.
struct Postponed {
  std::optional<Fault> fault;
  std::vector<ThreadId> threads;
};
const RunState<Postponed> postponed;

Solution::Kind findTiming(Timing& timing) { return History(latestEntries()).findEarliest(timing); }

// A placeholder is the true value only for as long as no time has passed.
bool mayRestOnPlaceholder(const Timing& timing) {
  return hasLostTrack() &&
         std::ranges::any_of(timing.clocks, [](const auto& clock) { return clock.second != 0; });
}

bool isImpossible(Verdict verdict) {
  Timing timing;
  return findTiming(timing) == Solution::Kind::None ||
         (verdict != Verdict::Race && mayRestOnPlaceholder(timing));
}

// The other threads go on, since their events may revisit this one's.
void screen(Fault& fault) {
  if (!hasEntries() || !isBug(fault.verdict)) return;
  checkHandOver();
  if (!isImpossible(fault.verdict)) {
    if (fault.verdict == Verdict::Assertion) noteFailure();
    if (!followsSuspectFailure()) return;
    if (!postponed->fault) postponed->fault = std::move(fault);
    postponed->threads.push_back(machine.id);
  }
  machine.canBeSaved = false;  // this may be a signal's stack
  stopThread(Stop::Duplicate);
}

// Whether another execution takes some thread further than this one did.
bool isCutShort() {
  return machine.execution->isAbandoned() ||
         std::ranges::any_of(machine.threads, [](const auto& thread) {
           const bool isLeftOut = thread->stop == Stop::Duplicate || thread->stop == Stop::Bound ||
                                  thread->stop == Stop::Assumption ||
                                  (thread->stop == Stop::Spinning && thread->movesOn);
           return machine.exists(*thread) && isLeftOut &&
                  std::ranges::count(postponed->threads, thread->id) == 0;
         });
}

void recordDelays(const Timing& timing) {
  const History history(latestEntries());
  bool hasReading = false;
  for (const EntryId id : history.entries()) {
    const Entry& entry = entryAt(id);
    if (entry.kind == Entry::Kind::Follows || entry.isTest()) continue;
    const bool isReading = entry.kind == Entry::Kind::Reading;
    // The first reading may be at any time.
    if (isReading && !std::exchange(hasReading, true)) continue;
    const std::int64_t length = timing.clockAt(id) - timing.clockAt(entry.previous);
    if (length > 0 && (isReading || machine.threads.size() > 1))
      traceDelay({{.thread = entry.thread, .stack = stackOf(id)}, length, isReading});
  }
}

// A run needs judging only if some thread has decided otherwise than the earliest timing would.
bool hasDelay() {
  const Graph& graph = machine.graph();
  for (std::uint32_t index = 0; index < graph.size(); index++) {
    const Event& event = graph[Stamp{index}];
    if (operationOf(event.action) == Operation::TimeDecision && event.value != 0) return true;
  }
  return false;
}

void judgeRun() {
  if (!hasEntries()) return;
  checkHandOver();
  if (!machine.tracing && !hasSuspectFailure() && !hasLostTrack() && !hasDelay()) return;
  Timing timing;
  const bool isPossible = findTiming(timing) != Solution::Kind::None;
  if (machine.tracing) recordDelays(timing);
  if (runOutcome().fault) return;
  if (!isPossible || mayRestOnPlaceholder(timing) ||
      (hasSuspectFailure() && (isCutShort() || isOnlyWatchdog(timing)))) {
    machine.execution->abandon();
  } else if (hasSuspectFailure()) {
    runOutcome().fault = postponed->fault;
  }
}

}  // namespace

void attachVerdicts(Observers& observers) {
  observers.faultRaised.attach(screen);
  observers.runEnded.attach(judgeRun);
}

}  // namespace heddle::runtime::time
