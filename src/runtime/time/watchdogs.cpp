#include "runtime/time/watchdogs.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/core/call_stacks.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/time/stalls.hpp"

namespace heddle::runtime::time {
namespace {

constexpr std::int64_t kLeastStall = 5 * kSecond;
constexpr report::AssumptionKind kAssumption{
    "watchdog", "this watchdog does not fire: it needs a thread to stall for 5 s or more"};

const Refinement<bool> checksElapsedTime("has-watchdogs");

// What the thread had done with time when the program last had an effect.
struct Effect {
  EntryId entry = 0;
  std::size_t waits = 0;
};
const PerThread<Effect> latestEffect;

// A wait after which its thread has failed.
struct Suspect {
  ThreadId thread;
  Step from;
  Step failedAt;
  EntryId deadline;
};
struct Suspects {
  std::vector<Suspect> waits;
  CallStack stack;  // of the first failure
};
const RunState<Suspects> suspects;
const RunState<bool> hasSuspects;

// From the first reading to the end, plus the processor time that is read.
std::int64_t lengthOf(const History& history, EntryId end) {
  Timing timing;
  if (history.findEarliest(timing) != Solution::Kind::Found) return 0;
  std::int64_t first = timing.clockAt(end);
  std::int64_t processor = 0;
  for (const auto& [variable, value] : timing.values) {
    const Variable::Kind kind = nodeOf(variable).variable.kind;
    if (kind == Variable::Kind::Moment) first = std::min(first, value);
    if (kind == Variable::Kind::Processor) processor = std::max(processor, value);
  }
  return std::max(timing.clockAt(end) - first, processor);
}

// Whether the thread has decided, since its latest effect, that a long time has passed.
bool hasJustFoundItLate(EntryId now) {
  History history(now);
  const std::int64_t length = lengthOf(history, now);
  if (length < kLeastStall) return false;
  history.forgetDecisions(machine.id, latestEffect->entry + 1);
  return length - lengthOf(history, now) >= kLeastStall;
}

// Whether the very next round has decided again what this one did.
bool isRepeatedAtOnce(const Wait& poll) {
  const auto decisionsIn = [](Step from, Step to) {
    return entriesOf(machine.id) | std::views::transform(entryAt) |
           std::views::filter([=](const Entry& entry) {
             return entry.kind == Entry::Kind::Decision && entry.mark.steps > from &&
                    entry.mark.steps <= to;
           }) |
           std::views::transform(&Entry::site);
  };
  // A decision that an earlier one forced is no event, so the next round may have more of them.
  const Step length = poll.ends - poll.begins;
  auto before = decisionsIn(poll.begins, poll.ends);
  auto after = decisionsIn(poll.ends, poll.ends + 2 * length);
  return std::ranges::find_first_of(after, before) != after.end();
}

bool lastsLongEnough(EntryId end) {
  Timing timing;
  return History(end).findEarliest(timing) == Solution::Kind::Found &&
         timing.clockAt(end) >= kLeastStall;
}

void suspect(const Wait& wait, EntryId deadline) {
  if (!std::exchange(*hasSuspects, true)) suspects->stack = unwindCallStack();
  suspects->waits.push_back({machine.id, wait.from, machine.step, deadline});
}

}  // namespace

void noteFailure() {
  if (!machine.concurrent || entriesOf(machine.id).empty() || followsSuspectFailure()) return;
  const EntryId now = present();
  const std::span<const Wait> waits = waitsOf(machine.id);
  if (hasJustFoundItLate(now)) {
    if (!std::exchange(*checksElapsedTime, true)) restartSearch();
    const auto poll = std::find_if(waits.rbegin(), waits.rend(), std::mem_fn(&Wait::polls));
    if (poll == waits.rend() || !isRepeatedAtOnce(*poll)) {
      noteAssumptionAt(kAssumption, hashOfCallStack());
      machine.canBeSaved = false;  // this may be a signal's stack
      stopThread(Stop::Duplicate);
    }
    suspect(*poll, now);
  }
  for (const Wait& wait : waits.subspan(latestEffect->waits)) {
    if (!wait.polls && lastsLongEnough(wait.end)) suspect(wait, wait.end);
  }
}

bool hasSuspectFailure() { return hasSuspects.isUsed(); }

bool followsSuspectFailure() {
  if (!hasSuspectFailure()) return false;
  const ConstView prefix = machine.graph().causalPrefix(machine.execution->currentOf(machine.id));
  return std::ranges::any_of(suspects->waits, [&](const Suspect& wait) {
    return wait.thread == machine.id || prefix[indexOf(wait.thread)] > wait.failedAt;
  });
}

bool isOnlyWatchdog(const Timing& timing) {
  const bool stalls = std::ranges::any_of(suspects->waits, [&](const Suspect& wait) {
    return stallBehind(wait.thread, wait.from, wait.failedAt, timing.clockAt(wait.deadline),
                       timing) >= kLeastStall;
  });
  const auto isNamed = [](const Assumption& other) { return other.stack == suspects->stack; };
  if (stalls && std::ranges::none_of(assumptions(), isNamed))
    addAssumption({std::string(kAssumption.id), std::string(kAssumption.text), suspects->stack});
  return stalls;
}

bool hasWatchdogs() { return *checksElapsedTime; }

}  // namespace heddle::runtime::time

void __heddle_time_effect(const void* address) {
  using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)
  if (!time::hasEntries() || addressOf(address) - machine.self->locals.begin < kLocalsLimit) return;
  const std::span<const time::EntryId> own = time::entriesOf(machine.id);
  if (!own.empty()) *time::latestEffect = {own.back(), time::waitsOf(machine.id).size()};
}
