#include "runtime/time/history.hpp"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "runtime/core/state.hpp"

namespace heddle::runtime::time {
namespace {

using Kind = Entry::Kind;

// Neighbouring executions ask the same questions.
constexpr std::size_t kMaxRemembered = 1 << 14;
const CheckState<std::unordered_map<std::uint64_t, Solution>> leastSolutions;

// The time is at least `base + offset` for each of these.
struct Bound {
  Term base;
  Wide offset;
};
using Bounds = std::vector<Bound>;

void addBound(Bounds& bounds, Bound bound) {
  const auto same = std::ranges::find(bounds, bound.base, &Bound::base);
  if (same == bounds.end()) {
    bounds.push_back(bound);
  } else {
    same->offset = std::max(same->offset, bound.offset);
  }
}

// The one moment whose growth can make the test hold, or 0.
Term onlyRemedyOf(Term test) {
  Term remedy = 0;
  bool isOnly = true;
  forEachVariable(test, [&](Term variable) {
    const Slope slope = slopeOf(test, variable);
    // The phase comes first in the order of solutions, so it stays at 0 if it can.
    if (!slope.mayRise || nodeOf(variable).variable.kind == Variable::Kind::Phase) return;
    isOnly = isOnly && !slope.mayFall && (remedy == 0 || remedy == variable);
    remedy = variable;
  });
  return isOnly ? remedy : 0;
}

// Raises the variable just enough. Returns false if nothing is.
bool satisfy(Term test, Term variable, Timing& timing) {
  std::int64_t& value = timing.values[variable];
  const auto fails = [&](std::int64_t candidate) {
    value = candidate;
    return timing.valueOf(test) < 0;
  };
  const auto candidates = std::views::iota(value, kEndOfTime + 1);
  value = *std::ranges::partition_point(candidates, fails);
  return value <= kEndOfTime;
}

std::int64_t asTime(Wide value) {
  return static_cast<std::int64_t>(std::clamp<Wide>(value, 0, kEndOfTime + 1));
}

}  // namespace

Wide Timing::valueOf(Term term) const {
  return evaluate(term, [&](Term variable) {
    const auto value = values.find(variable);
    return value != values.end() ? value->second : 0;
  });
}

bool Timing::outlastsAll() const {
  return std::ranges::any_of(values, [](const auto& each) { return each.second > kEndOfTime; });
}

History::History(std::span<const EntryId> ends) {
  std::vector<EntryId> pending(ends.begin(), ends.end());
  std::ranges::make_heap(pending);
  while (!pending.empty() && pending.front() != 0) {
    std::ranges::pop_heap(pending);
    const EntryId id = pending.back();
    pending.pop_back();
    if (!entries_.empty() && entries_.back() == id) continue;
    entries_.push_back(id);
    for (const EntryId next : {entryAt(id).previous, entryAt(id).source}) {
      if (next == 0) continue;
      pending.push_back(next);
      std::ranges::push_heap(pending);
    }
  }
  std::ranges::reverse(entries_);
  for (const EntryId id : entries_) {
    if (entryAt(id).isTest()) tests_.push_back(entryAt(id).term);
  }
  for (const EntryId end : ends) hash_ = mixWide(hash_, end != 0 ? entryAt(end).hash : 0);
}

void History::forgetDecisions(ThreadId thread, EntryId from) {
  tests_.clear();
  for (const EntryId id : entries_) {
    const Entry& entry = entryAt(id);
    if (entry.kind == Kind::Decision && entry.thread == thread && id >= from) {
      hash_ = mixWide(hash_, entry.hash);
    } else if (entry.isTest()) {
      tests_.push_back(entry.term);
    }
  }
}

void History::propagate(Timing& timing) const {
  for (const EntryId id : entries_) {
    const Entry& entry = entryAt(id);
    std::int64_t clock = std::max(timing.clockAt(entry.previous), timing.clockAt(entry.source));
    if (entry.kind == Kind::Reading) {
      std::int64_t& value = timing.values[entry.term];
      value = clock = std::max(clock, value);
    } else if (entry.kind == Kind::Pause) {
      clock += entry.length;
    } else if (entry.kind == Kind::Sleep) {
      clock += asTime(timing.valueOf(entry.term));
    } else if (entry.kind == Kind::Until) {
      clock = std::max(clock, asTime(timing.valueOf(entry.term)));
    }
    timing.clocks[id] = asTime(clock);
  }
}

// A reading that nothing mentions only passes its bounds on, and so stays out of the problem.
Possibilities History::describe(std::span<const Term> terms) const {
  std::vector<Term> all = tests_;
  std::unordered_set<Term> mentioned;
  const auto mention = [&](Term term) {
    forEachVariable(term, [&](Term variable) { mentioned.insert(variable); });
  };
  std::ranges::for_each(all, mention);
  std::ranges::for_each(terms, mention);
  for (const EntryId id : entries_) {
    if (entryAt(id).kind == Kind::Sleep || entryAt(id).kind == Kind::Until)
      mention(entryAt(id).term);
  }

  std::unordered_map<EntryId, Bounds> after{{0, {{constant(0), 0}}}};
  for (const EntryId id : entries_) {
    const Entry& entry = entryAt(id);
    Bounds bounds = after[entry.previous];
    if (entry.kind == Kind::Follows) {
      for (const Bound& bound : after[entry.source]) addBound(bounds, bound);
    } else if (entry.kind == Kind::Pause) {
      for (Bound& bound : bounds) bound.offset += entry.length;
    } else if (entry.kind == Kind::Sleep) {
      for (const auto [base, offset] : after[entry.previous])
        addBound(bounds, {add(base, entry.term), offset});
    } else if (entry.kind == Kind::Until) {
      addBound(bounds, {entry.term, 0});
    } else if (entry.kind == Kind::Reading && mentioned.contains(entry.term)) {
      for (const auto [base, offset] : bounds)
        all.push_back(atLeast(entry.term, plus(base, offset)));
      bounds = {{entry.term, 0}};
    }
    after[id] = std::move(bounds);
  }
  Possibilities possibilities{std::move(all)};
  for (const auto [base, offset] : after[entries_.empty() ? 0 : entries_.back()])
    possibilities.leastTimes.push_back(plus(base, offset));
  return possibilities;
}

// Most tests bound one reading from below by others. Such a system has a least solution, which is
// reached by raising readings for as long as some test fails (Hochbaum and Naor, SICOMP 1994). It
// gives up on any other test, and on a cycle that may raise them for ever.
bool History::raise(Timing& timing, Term extra) const {
  constexpr std::size_t kSparePasses = 4;
  std::vector<Term> tests = tests_;
  if (extra != 0) tests.push_back(extra);
  std::ranges::sort(tests, {}, [](Term test) { return nodeOf(test).hash; });
  for (std::size_t pass = 0; pass < kSparePasses + std::min<std::size_t>(tests.size(), 32);
       pass++) {
    bool isRaised = false;
    for (const Term test : tests) {
      if (timing.valueOf(test) >= 0) continue;
      const Term remedy = onlyRemedyOf(test);
      if (remedy == 0 || !satisfy(test, remedy, timing)) return false;
      isRaised = true;
    }
    if (!isRaised) return !timing.outlastsAll();
    propagate(timing);
  }
  return false;
}

Solution::Kind History::findEarliest(Timing& timing) const {
  timing = {};
  propagate(timing);
  if (timing.outlastsAll()) return Solution::Kind::TooHard;
  if (raise(timing, 0)) return Solution::Kind::Found;

  if (leastSolutions->size() > kMaxRemembered) leastSolutions->clear();
  const auto [known, isNew] = leastSolutions->try_emplace(hash_);
  if (isNew) known->second = leastSolution(describe({}).tests);
  timing.values = {known->second.values.begin(), known->second.values.end()};
  propagate(timing);
  return known->second.kind;
}

// The solver is slow, so it first gets only the tests that mention no other readings than this one
// does. Those are usually enough to rule it out.
Solution::Kind History::allows(Term test, const Timing& earliest) const {
  if (Timing later = earliest; raise(later, test)) return Solution::Kind::Found;
  std::unordered_set<Term> own;
  forEachVariable(test, [&](Term variable) { own.insert(variable); });
  History near = *this;
  std::erase_if(near.tests_, [&](Term other) {
    bool isFar = false;
    forEachVariable(other, [&](Term variable) { isFar = isFar || !own.contains(variable); });
    return isFar;
  });
  const auto solve = [&](const History& history) {
    std::vector<Term> tests = history.describe({&test, 1}).tests;
    tests.push_back(test);
    return solvability(tests);
  };
  const Solution::Kind answer = solve(near);
  return answer == Solution::Kind::Found && near.tests_ != tests_ ? solve(*this) : answer;
}

}  // namespace heddle::runtime::time
