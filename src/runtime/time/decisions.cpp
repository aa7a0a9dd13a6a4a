#include "runtime/time/decisions.hpp"

#include <fmt/core.h>

#include "runtime/core/call_stacks.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/time/history.hpp"

namespace heddle::runtime::time {
namespace {

struct Answer {
  Solution::Kind history = Solution::Kind::Found;
  bool holdsAtEarliest = false;
  Solution::Kind opposite = Solution::Kind::None;
};

constexpr std::size_t kMaxAnswers = 1 << 20;
const CheckState<std::unordered_map<std::uint64_t, Answer>> answers;
const RunState<bool> isTrackLost;

constexpr std::string_view kTooHard = "is compared under too many constraints to solve";

// Nothing that a thread does after contradictory choices can happen.
void requireTiming(Solution::Kind history) {
  if (history == Solution::Kind::None) stopThread(Stop::Duplicate);
}

Answer ask(Term test) {
  const EntryId now = present();
  if (answers->size() > kMaxAnswers) answers->clear();
  const auto [known, isNew] =
      answers->try_emplace(mixWide(now != 0 ? entryAt(now).hash : 0, nodeOf(test).hash));
  Answer& answer = known->second;
  if (!isNew) return answer;
  const History history(now);
  Timing earliest;
  answer.history = history.findEarliest(earliest);
  answer.holdsAtEarliest = earliest.valueOf(test) >= 0;
  answer.opposite = answer.history != Solution::Kind::Found
                        ? answer.history
                        : history.allows(answer.holdsAtEarliest ? negation(test) : test, earliest);
  return answer;
}

// Of the term, or of the clock if there is none.
Wide atEarliest(Term term) {
  const EntryId now = present();
  Solution::Kind kind{};
  Wide value = 0;
  {
    Timing earliest;
    kind = History(now).findEarliest(earliest);
    value = term != 0 ? earliest.valueOf(term) : earliest.clockAt(now);
  }
  requireTiming(kind);
  return value;
}

}  // namespace

bool decide(Term test) {
  if (!isConstant(test)) addToLog(LogEntry::What::ClockRead);  // no loop may skip this round
  if (const Term simple = simplifyTest(test); isNumber(simple)) test = simple;
  if (nodeOf(test).low >= 0 || nodeOf(test).high < 0) return nodeOf(test).low >= 0;
  const Answer answer = ask(test);
  requireTiming(answer.history);
  if (answer.opposite == Solution::Kind::TooHard) loseTrack(kTooHard);
  if (answer.opposite != Solution::Kind::Found) return answer.holdsAtEarliest;

  const auto tag = static_cast<std::uint8_t>(Operation::TimeDecision);
  const bool isOpposite = perform({.operand = 2, .kind = Kind::Choice, .tag = tag}).value != 0;
  const bool holds = answer.holdsAtEarliest != isOpposite;
  append({.kind = Entry::Kind::Decision,
          .term = holds ? test : negation(test),
          .site = hashOfCallStack()});
  return holds;
}

bool mayHold(Term test) {
  if (!isNumber(test) || nodeOf(test).low >= 0) return true;
  if (nodeOf(test).high < 0) return false;
  const Answer answer = ask(test);
  return answer.holdsAtEarliest || answer.opposite != Solution::Kind::None;
}

Wide earliestValue(Term term) { return isConstant(term) ? nodeOf(term).low : atEarliest(term); }

std::int64_t earliestTime() { return static_cast<std::int64_t>(atEarliest(0)); }

void loseTrack(std::string_view what) {
  *isTrackLost = true;
  machine.observers.searchCut(
      fmt::format("a value that depends on a clock {}, so not every delay was explored", what));
}

bool hasLostTrack() { return isTrackLost.isUsed(); }

}  // namespace heddle::runtime::time
