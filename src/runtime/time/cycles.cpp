#include "runtime/time/cycles.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "runtime/core/call_stacks.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/shadow.hpp"
#include "runtime/time/history.hpp"
#include "runtime/time/stalls.hpp"
#include "runtime/time/stamps.hpp"
#include "runtime/time/watchdogs.hpp"

namespace heddle::runtime {
namespace {

using namespace time;  // NOLINT(google-build-using-namespace)

// A stretch of the thread's write log after which all but the times was as before.
struct Round {
  std::uint32_t from;
  std::uint32_t to;
  std::uint64_t loop = 0;
};
const PerThread<RunList<Round>> rounds;

constexpr std::size_t kMaxRounds = 8;

constexpr std::size_t kMaxRemembered = 1 << 16;
const CheckState<std::unordered_map<std::uint64_t, bool>> inclusions;

std::span<const EntryId> entriesIn(const Round& round) {
  const std::span<const EntryId> own = entriesOf(machine.id);
  const auto from = [&](std::uint32_t position) {
    return std::ranges::partition_point(
        own, [&](EntryId id) { return entryAt(id).mark.entries < position; });
  };
  return {from(round.from), from(round.to)};
}

bool decides(const Round& round) {
  return std::ranges::any_of(entriesIn(round),
                             [](EntryId id) { return entryAt(id).kind == Entry::Kind::Decision; });
}

std::vector<Term> variablesOf(const Round& round) {
  std::vector<Term> variables;
  for (const EntryId id : entriesIn(round)) {
    const Entry& entry = entryAt(id);
    if (entry.kind == Entry::Kind::Reading) variables.push_back(entry.term);
    if (entry.processor != 0) variables.push_back(entry.processor);
  }
  return variables;
}

Term termAt(Address place, std::uint32_t position) {
  for (const StampWrite& write : ownStampWrites() | std::views::reverse) {
    if (write.place == place && write.position < position) return write.term;
  }
  return 0;
}

// The places that the thread has written since, and that still exist, with their terms.
std::map<Address, Term> writtenSince(std::uint32_t position) {
  std::map<Address, Term> written;
  for (const StampWrite& write : ownStampWrites() | std::views::reverse) {
    if (write.position < position) break;
    if (isInImage(write.place) || cellOf(write.place).live != 0)
      written.try_emplace(write.place, write.term);
  }
  return written;
}

bool leavesNewTerms(const Round& round) {
  return std::ranges::any_of(writtenSince(round.from), [&](const auto& write) {
    return write.second != termAt(write.first, round.from);
  });
}

// The thread's latest entry at the end of the round.
EntryId endOf(const Round& round) {
  const EntryId* end = std::to_address(entriesIn(round).end());
  return end != entriesOf(machine.id).data() ? end[-1] : 0;
}

Term numberOf(Term term) {
  return nodeOf(term).kind == Node::Kind::Real ? nodeOf(term).parts[0].term : term;
}

// A place that holds no number must hold the same. Returns false if one does not.
bool addValuesAfter(const Round& round, const std::map<Address, Term>& latest,
                    std::vector<Term>& values) {
  return std::ranges::all_of(latest, [&](const auto& write) {
    const Term term = numberOf(termAt(write.first, round.to));
    if (!isNumber(term) || !isNumber(numberOf(write.second))) return term == write.second;
    values.push_back(term);
    return true;
  });
}

bool lastAddsNothing(std::span<const Round> chain) {
  const std::map<Address, Term> written = writtenSince(chain.front().from);
  std::vector<Possibilities> states;
  std::vector<EntryId> ends;
  std::vector<Term> mentioned;
  std::uint64_t hash = variablesOf({chain.front().from, chain.back().to}).size();
  for (const Round& round : chain) {
    std::vector<Term> values;
    if (!addValuesAfter(round, written, values)) continue;
    ends.push_back(endOf(round));
    hash = mixWide(hash, ends.back() != 0 ? entryAt(ends.back()).hash : 0);
    for (const Term value : values) hash = mixWide(hash, nodeOf(value).hash);
    mentioned.insert(mentioned.end(), values.begin(), values.end());
    states.push_back({.values = std::move(values)});
  }
  if (states.size() < 2) return false;
  if (inclusions->size() > kMaxRemembered) inclusions->clear();
  const auto [known, isNew] = inclusions->try_emplace(hash);
  if (!isNew) return known->second;

  // Every state must say all that it knows of each reading that the last one mentions.
  const std::vector<Term> tests = History(ends.back()).describe(mentioned).tests;
  mentioned.insert(mentioned.end(), tests.begin(), tests.end());
  for (std::size_t index = 0; index < states.size(); index++) {
    Possibilities described = History(ends[index]).describe(mentioned);
    described.values = std::move(states[index].values);
    states[index] = std::move(described);
  }
  return known->second = addsNothing(states, variablesOf({chain.front().from, chain.back().to}));
}

// Whether the latest round would decide the same if each of these rounds began much later. The
// leaps are whole seconds, so that nothing carries, and they differ in their low bits. The first is
// also large and positive in 32 bits of any unit.
bool survivesDelay(std::span<const Round> delayed) {
  const History history(latestEntry(machine.id));
  Timing earliest;
  if (history.findEarliest(earliest) != Solution::Kind::Found) return true;
  const auto survives = [&](std::int64_t leap) {
    Timing late{earliest.values};
    std::int64_t start = earliest.clockAt(latestEntry(machine.id)) / kSecond * kSecond;
    for (const Round& round : delayed) {
      start += leap * kSecond;
      for (const Term variable : variablesOf(round)) late.values[variable] = start;
    }
    history.propagate(late);
    return std::ranges::all_of(entriesIn(delayed.back()), [&](EntryId id) {
      return entryAt(id).kind != Entry::Kind::Decision || late.valueOf(entryAt(id).term) >= 0;
    });
  };
  return survives(35'434'568) && survives(314'159'265);
}

// The rounds of one loop that lead straight up to the latest, and that one.
std::vector<Round> latestChain() {
  std::vector<Round> chain{rounds->back()};
  for (const Round& round : *rounds | std::views::reverse | std::views::drop(1)) {
    if (round.to < chain.back().from || chain.size() == kMaxRounds) break;
    if (round.to == chain.back().from && round.loop == chain.back().loop) chain.push_back(round);
  }
  std::ranges::reverse(chain);
  return chain;
}

TimeInCycle judgeLatestRound(bool changes) {
  const std::vector<Round> chain = latestChain();
  if (!changes) {
    if (survivesDelay(std::span(chain).last(1))) return TimeInCycle::Repeats;
    // A watchdog can tell a wait from a stall only by an idle round before the one that gives up.
    return chain.size() == 1 && hasWatchdogs() ? TimeInCycle::Differs : TimeInCycle::RunsOut;
  }
  if (lastAddsNothing(chain))
    return survivesDelay(std::span(chain).last(2)) ? TimeInCycle::Repeats : TimeInCycle::RunsOut;
  if (chain.size() < kMaxRounds) return TimeInCycle::Differs;
  machine.observers.searchCut(
      fmt::format("the times that this loop keeps had not repeated after {} rounds, so it was cut",
                  kMaxRounds));
  return TimeInCycle::RunsOut;
}

}  // namespace

TimeInCycle judgeTime(Mark earlier) {
  if (!hasEntries()) return TimeInCycle::Repeats;
  Round round{earlier.entries, currentMark().entries};
  const bool changes = leavesNewTerms(round);
  if (!changes && !decides(round)) return TimeInCycle::Repeats;
  round.loop = hashOfCallStack();
  rounds->push(round);
  const TimeInCycle verdict = judgeLatestRound(changes);
  if (verdict == TimeInCycle::Differs) notePoll(earlier.steps);
  return verdict;
}

}  // namespace heddle::runtime
