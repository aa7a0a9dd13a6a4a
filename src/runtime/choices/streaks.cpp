#include "runtime/choices/streaks.hpp"

#include <algorithm>

#include "models/coherence.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/locations.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint32_t kMostExplored = 4;
// A loop that outlasts the first of these is remembered, and gets the second in each later run.
constexpr std::uint32_t kLongestStreak = 1U << 18;
constexpr std::uint32_t kStreakWithoutEnd = 16;

struct Site {
  std::uint64_t stack;
  bool isEndless;
};
const Refinement<std::vector<Site>> countingSites("counting-sites");

struct Streak {
  std::uint64_t stack;
  std::uint32_t length;
};
const PerThread<RunList<Streak>> streaks;

Streak* findStreak() {
  if (!streaks.isUsedBy(machine.id) || streaks->empty()) return nullptr;
  Streak* const found = std::ranges::find(*streaks, hashOfCallStack(), &Streak::stack);
  return found != streaks->end() ? found : nullptr;
}

Spurious goOn(Streak& streak, Site& site) {
  if (++streak.length <= (site.isEndless ? kStreakWithoutEnd : kLongestStreak))
    return Spurious::Surely;
  if (!std::exchange(site.isEndless, true)) restartSearch();
  endStreak();
  return Spurious::No;
}

// The thread's latest load at this site, if a new one could still read the same.
const Event* findRepeatable(const Action& load) {
  constexpr Step kMostEventsInRound = 32;
  const Graph& graph = machine.graph();
  for (Step back = 1; back <= std::min(machine.step, kMostEventsInRound); back++) {
    const Event& event = graph.at(machine.id, machine.step - back);
    if (event.action.site != load.site) continue;
    const LocationId location = event.action.location;
    const bool isCurrent =
        !event.writes && !atomicObjectAt(location).ended &&
        coherenceFloor(graph, location, machine.clock) == graph.positionOf(event.source);
    return isCurrent ? &event : nullptr;
  }
  return nullptr;
}

// In a long streak: the result that needs no event. Without one, the access is made as usual.
std::optional<AtomicResult> accessInStreak(Action& action) {
  Thread& self = *machine.self;
  if (!self.isInStreak) return std::nullopt;
  // A wait's mutex stays with the thread, as if nobody else had wanted it meanwhile.
  if (operationOf(action) == Operation::Unlock && std::exchange(self.skipsUnlock, false)) {
    self.skipsLock = true;
    return AtomicResult{.old = 1, .wrote = true};
  }
  if (operationOf(action) == Operation::Lock && std::exchange(self.skipsLock, false))
    return AtomicResult{.wrote = true};

  if (action.kind != Kind::Read || action.update != Update::None || action.guard != Test::Always) {
    endStreak();
    return std::nullopt;
  }
  const Event* const earlier = findRepeatable(action);
  if (earlier == nullptr) return std::nullopt;
  return AtomicResult{.old = machine.graph().valueRead(*earlier)};
}

}  // namespace

Spurious planAttempt() {
  if (machine.observers.isUndisturbed()) return Spurious::No;
  Streak* const streak = findStreak();
  if (streak == nullptr) return machine.self->isInStreak ? Spurious::No : Spurious::Maybe;

  const auto site = std::ranges::find(*countingSites, streak->stack, &Site::stack);
  if (site == countingSites->end()) {
    if (streak->length <= kMostExplored) return Spurious::Maybe;
    countingSites->push_back({streak->stack, false});
    restartSearch();
  }
  if (machine.self->isInStreak) return goOn(*streak, *site);
  if (streak->length > 1) return Spurious::No;

  noteAssumptionAt(
      {"spurious-streak",
       "each attempt of this loop changes something, so it is tried with no spurious one, with "
       "one, and with a long streak of them"},
      streak->stack);
  const auto tag = static_cast<std::uint8_t>(Operation::SpuriousStreak);
  if (perform({.operand = 2, .kind = Kind::Choice, .weak = true, .tag = tag}).value == 0)
    return Spurious::No;
  machine.self->isInStreak = true;
  return goOn(*streak, *site);
}

void noteAttempt(bool wasSpurious) {
  Streak* const streak = findStreak();
  if (streak == nullptr) {
    if (wasSpurious) streaks->push({hashOfCallStack(), 1});
  } else if (wasSpurious) {
    streak->length++;
  } else {
    *streak = streaks->back();
    streaks->pop();
  }
}

void forgetStreaks() {
  if (streaks.isUsedBy(machine.id)) streaks->resize(0);
  endStreak();
}

void endStreak() { machine.self->isInStreak = false; }

AtomicResult compareExchange(Address address, Action& action) {
  if (!action.weak) return accessAtomicWith(address, action);
  const Spurious plan = planAttempt();
  if (plan == Spurious::Surely) {
    Action load = loadOf(action.size, action.failure);
    load.site = action.site;
    return accessAtomicWith(address, load);
  }
  action.weak = plan == Spurious::Maybe;
  const AtomicResult result = accessAtomicWith(address, action);
  noteAttempt(result.spurious);
  return result;
}

void attachStreaks(Observers& observers) { observers.answersAccess.attach(accessInStreak); }

}  // namespace heddle::runtime
