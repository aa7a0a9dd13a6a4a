#include "runtime/loops/periods.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "runtime/choices/uncounted.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/loops/try_locks.hpp"
#include "runtime/memory/footprint.hpp"
#include "runtime/memory/locations.hpp"

namespace heddle::runtime {
namespace {

// Past the first of these the budget may be growing for ever, so the search gets a time limit.
constexpr std::uint32_t kModestBudget = 6;
constexpr std::uint32_t kLargestBudget = 100;

// One that others could notice.
struct Period {
  Address loop;
  Step from;
  Step to;
  ThreadId thread;
  bool drifts;
  bool hasTransients;

  [[nodiscard]] bool contains(const Event& event) const {
    return event.thread == thread && event.step >= from && event.step < to;
  }
};
// Each thread's are in the order of their ends, so an inner loop's come before the outer one's.
const RunState<RunList<Period>> periods;

// Their periods run from gap to gap, so the first few of these lie outside all periods.
const RunState<RunList<Period>> idleRounds;

struct Budget {
  Address loop;
  std::uint32_t periods;
};
const Refinement<std::vector<Budget>> budgets("period-budgets");

std::uint32_t budgetOf(Address loop) {
  const auto found = std::ranges::find(*budgets, loop, &Budget::loop);
  return found != budgets->end() ? found->periods : 1;
}

const Period* periodOf(const Event& event) {
  if (!periods.isUsed()) return nullptr;
  const Period* found =
      std::ranges::find_if(*periods, [&](const Period& each) { return each.contains(event); });
  return found != periods->end() ? found : nullptr;
}

const Period* idleRoundOf(const Event& event) {
  if (!idleRounds.isUsed()) return nullptr;
  const Period* found =
      std::ranges::find_if(*idleRounds, [&](const Period& each) { return each.contains(event); });
  return found != idleRounds->end() ? found : nullptr;
}

// Whether the read is in an idle round from which only other waiting has read.
bool isInSpareRound(const Event& read) {
  const Graph& graph = machine.graph();
  const Period* round = idleRoundOf(read);
  return round != nullptr && std::ranges::none_of(graph.events(), [&](const Event& other) {
           return other.reads() && other.thread != read.thread && other.source != kInitial &&
                  round->contains(graph[other.source]) && !isInPeriod(other) &&
                  idleRoundOf(other) == nullptr;
         });
}

bool isReal(const Event& read) {
  return !read.blocked && !isInPeriod(read) && !isInSpareRound(read);
}

// A read that got something from a period.
struct Sighting {
  const Period* period;
  const Event* read;  // null if it is a plain one, or got nothing new
  bool isDirect;      // the read is itself no part of waiting
  bool isFirst;       // of those of this read
};
const CheckState<std::vector<Sighting>> sightings;
const CheckState<std::vector<Stamp>> sawPeriods;
const CheckState<bool> isOverBudget;

Stamp predecessorOf(const Event& write) {
  return machine.graph().writeAt(write.action.location, write.position - 1);
}

// Whether a read that acquires `write` learns all that it would from `earlier`.
bool releasesAsMuch(const Event& write, Stamp earlier) {
  const Graph& graph = machine.graph();
  if (earlier == kInitial) return true;
  const Event& other = graph[earlier];
  if (!graph.isRelease(other) && !other.updates() && other.releaseFence == 0) return true;
  return graph.isRelease(write) && views::holds(graph.happensBefore(graph.stampOf(write)), other);
}

// Whether `update` adds to the word in a period that has taken it all back by `last`.
bool isTakenBackBy(const Event& update, const Event& last) {
  const Graph& graph = machine.graph();
  const Period* period = periodOf(update);
  const Update how = update.action.update;
  if (period == nullptr || period->drifts || (how != Update::Add && how != Update::Subtract))
    return false;
  return std::ranges::none_of(graph.location(last.action.location).writes, [&](Stamp write) {
    return graph[write].position > last.position && period->contains(graph[write]);
  });
}

// The write that a reader of `write` could read instead if some periods were left out, and get no
// other value and no more order. Those are this period, or a run of interleaved ones that add to
// the word and take that back. Sums commute, so any of those can stay.
std::optional<Stamp> findSubstitute(const Event& write, const Period& period) {
  const Graph& graph = machine.graph();
  const auto isSame = [&](Stamp other) {
    return graph.valueOf(write.action.location, other) == write.value;
  };
  Stamp earlier = graph.stampOf(write);
  bool onlyUpdates = true;
  for (; earlier != kInitial && (period.contains(graph[earlier]) || writesBack(graph[earlier]));
       earlier = predecessorOf(graph[earlier])) {
    onlyUpdates = onlyUpdates && graph[earlier].updates();
  }
  if (isSame(earlier) && (onlyUpdates || releasesAsMuch(write, earlier))) return earlier;
  earlier = graph.stampOf(write);
  while (earlier != kInitial && isTakenBackBy(graph[earlier], write))
    earlier = predecessorOf(graph[earlier]);
  return earlier != graph.stampOf(write) && isSame(earlier) ? std::optional(earlier) : std::nullopt;
}

// Finds the periods on which the value of `source` depends. An update that does not look at the
// value, or that writes it back, passes that on.
void traceValue(Stamp source, const Event* read, bool isDirect) {
  const Graph& graph = machine.graph();
  bool isFirst = true;
  while (source != kInitial) {
    const Event& write = graph[source];
    const Period* period = periodOf(write);
    if (period != nullptr && !writesBack(write) && (read == nullptr || !period->contains(*read))) {
      if (const std::optional<Stamp> substitute = findSubstitute(write, *period)) {
        source = *substitute;
        continue;
      }
      // Any number of drifting periods may be what a waiter waits for.
      sightings->push_back({period, read, (isDirect && isFirst) || period->drifts, isFirst});
      isFirst = false;
    }
    if (!writesBack(write) && !(write.updates() && !looksAtValue(write))) return;
    source = write.source;
  }
}

// Whether the read is in a period that is needed, or that goes on to show a value of its own.
bool handsOn(const Event* read) {
  const Period* period = read != nullptr ? periodOf(*read) : nullptr;
  if (period == nullptr) return false;
  const auto seesDirectly = [&](const Sighting& each) {
    return each.period == period && each.isDirect;
  };
  if (period->hasTransients || period->drifts || std::ranges::any_of(*sightings, seesDirectly))
    return true;
  // What an unlock shows is that nothing is left of the period.
  for (Step step = read->step; step < period->to; step++) {
    const Event& write = machine.graph().at(period->thread, step);
    if (write.writes && !writesBack(write) && !findSubstitute(write, *period) &&
        (isOfValue(write) || takesLock(write.action))) {
      return true;
    }
  }
  return false;
}

// Two threads may keep a value alive between their periods. A real read of such a period can force
// them to hand it on, even if it gets nothing new.
void findForcedPeriods() {
  const Graph& graph = machine.graph();
  std::set<const Period*> handedOn;
  for (const Sighting& each : *sightings) {
    if (handsOn(each.read) && each.read->thread != each.period->thread)
      handedOn.insert(each.period);
  }
  if (handedOn.empty()) return;
  for (const Event& read : graph.events()) {
    if (!looksAtValue(read) || read.source == kInitial || !isReal(read)) continue;
    const Period* period = periodOf(graph[read.source]);
    if (handedOn.contains(period) && period->thread != read.thread)
      sightings->push_back({period, nullptr, true, true});
  }
}

void findSightings() {
  const Graph& graph = machine.graph();
  sightings->clear();
  for (const Event& read : graph.events()) {
    if (!read.reads() || read.source == kInitial) continue;
    const bool isDirect = isReal(read);
    if (looksAtValue(read)) traceValue(read.source, &read, isDirect);
    const Event& write = graph[read.source];
    if (write.thread != read.thread && !read.blocked && showsTransients(write))
      sightings->push_back({periodOf(write), &read, isDirect, true});
  }
  for (const LocationId location : graph.usedLocations()) {
    if (indexOf(location) < atomicObjects->size() && atomicObjectAt(location).isReadOtherwise)
      traceValue(graph.lastWrite(location), nullptr, true);
  }
  findForcedPeriods();
}

// What the period did, whatever it read.
std::uint64_t signatureOf(const Period& period) {
  std::uint64_t signature = 0;
  for (Step step = period.from; step < period.to; step++) {
    const Event& event = machine.graph().at(period.thread, step);
    if (!event.writes) continue;
    signature =
        mix(mix(signature, event.action.site), static_cast<std::uint64_t>(event.action.operand));
  }
  return signature;
}

// How many of one thread's periods of one loop this run needs.
std::uint32_t countNeeded(ThreadId thread, Address loop) {
  std::set<const Period*> direct;
  for (const Sighting& each : *sightings) {
    if (each.isDirect && each.period->thread == thread && each.period->loop == loop)
      direct.insert(each.period);
  }
  std::set<std::uint64_t> signatures;
  // By the observer's period, which is null for a last one that only reads.
  std::map<std::pair<ThreadId, const Period*>, std::set<const Period*>> seenTogether;
  for (const auto& [period, read, isDirect, isFirst] : *sightings) {
    if (period->thread != thread || period->loop != loop || direct.contains(period)) continue;
    const Period* observer = read != nullptr ? periodOf(*read) : nullptr;
    if (observer == nullptr && read != nullptr) observer = idleRoundOf(*read);
    // Equal periods count once between two that are seen directly.
    const auto stretch =
        handsOn(read) ? std::distance(direct.begin(), direct.lower_bound(period)) : 0;
    if (observer != nullptr || !isFirst) signatures.insert(mix(signatureOf(*period), stretch));
    if (!isFirst) continue;
    // Had a thread's last read led anywhere, it would be a direct one in another run.
    const bool isLast = machine.graph().latest(read->thread) == machine.graph().stampOf(*read);
    if (!isLast) seenTogether[{read->thread, observer}].insert(period);
  }
  std::size_t indirect = signatures.size();
  for (const auto& [observer, seen] : seenTogether) indirect = std::max(indirect, seen.size());
  return static_cast<std::uint32_t>(direct.size() + indirect);
}

bool raiseBudget(Address loop, std::uint32_t needed) {
  if (needed < budgetOf(loop)) return false;
  constexpr const char* kMessage = "another thread can tell how often this loop has gone round";
  if (needed >= kLargestBudget) {
    addCutAt(loop, kMessage);
    *isOverBudget = true;
    return false;
  }
  if (needed >= kModestBudget) noteOpenLoop({loop, kMessage, {loop}});
  std::erase_if(*budgets, [&](const Budget& budget) { return budget.loop == loop; });
  budgets->push_back(
      {loop, needed < kModestBudget ? needed + 1 : std::min(2 * needed, kLargestBudget)});
  return true;
}

bool isSeen(const Period* period) {
  return std::ranges::count(*sightings, period, &Sighting::period) != 0;
}

}  // namespace

bool isUnnoticeable(const Iteration& period, Step from) {
  return !period.publishes && !period.hasTransients && !(period.locks && takesTriedLock(from));
}

void endPeriod(Address loop, Step from, const Iteration& period, bool movesOn) {
  Thread& self = *machine.self;
  if (isUnnoticeable(period, from)) {
    self.movesOn = movesOn;
    stopSpinning(from, from);
  }
  periods->push({loop, from, machine.step, self.id, period.drifts, period.hasTransients});
  const auto passed = std::ranges::count_if(
      *periods, [&](const Period& each) { return each.thread == self.id && each.loop == loop; });
  if (passed <= budgetOf(loop)) return;
  // The run goes on even if the thread is stuck on an old write, to show who sees this period.
  self.movesOn = movesOn;
  self.idleFrom = self.judgeFrom = from;
  stopThread(Stop::Spinning);
}

void noteIdleRounds(Step from) {
  idleRounds->push({.from = from, .to = machine.step, .thread = machine.id});
}

bool learnFromPeriods() {
  sawPeriods->clear();
  *isOverBudget = false;
  if (learnFromTries()) return true;
  if (!periods.isUsed()) return false;
  findSightings();
  for (const Sighting& each : *sightings) {
    if (each.read != nullptr &&
        (!isInPeriod(*each.read) || each.isDirect || isSeen(periodOf(*each.read))) &&
        !each.read->blocked)
      sawPeriods->push_back(machine.graph().stampOf(*each.read));
  }
  std::set<std::pair<ThreadId, Address>> counted;
  for (const Period& period : *periods) {
    if (!isSeen(&period)) {
      // The same execution without it is counted.
      if (machine.thread(period.thread).stop != Stop::Spinning) *isUncounted = true;
    } else if (counted.emplace(period.thread, period.loop).second &&
               raiseBudget(period.loop, countNeeded(period.thread, period.loop))) {
      return true;
    }
  }
  return false;
}

const std::vector<Stamp>& readsThatSawPeriods() { return *sawPeriods; }

bool needsMorePeriods() { return *isOverBudget; }

bool isInPeriod(const Event& event) { return isPartOfWaiting(event) || periodOf(event) != nullptr; }

bool showsTransients(const Event& write) {
  const Period* period = periodOf(write);
  return period != nullptr && period->hasTransients;
}

bool looksAtValue(const Event& event) {
  if (!event.reads()) return false;
  return isOfValue(event) ? !event.action.blind : isTry(event.action);
}

Step stepWithoutPeriods(const Event& event) {
  Step step = event.step;
  if (!periods.isUsed()) return step;
  Step end = event.step;  // the periods from here on have been left out
  for (std::size_t index = periods->size(); index-- > 0;) {
    const Period& period = (*periods)[index];
    if (period.thread != event.thread || period.to > end) continue;
    step -= period.to - period.from;
    end = period.from;
  }
  return step;
}

}  // namespace heddle::runtime
