#include "runtime/twins.hpp"

#include "models/coherence_cycle.hpp"
#include "runtime/faults.hpp"
#include "runtime/knowledge.hpp"
#include "runtime/run_state.hpp"
#include "runtime/scheduler.hpp"

namespace heddle::runtime {
namespace {

bool allowsTwins = true;
const Known kAllowsTwins = Known::fact("twins", allowsTwins);

struct PendingJoins {
  RunList<ThreadId> threads;
  std::uint32_t missing = 0;  // twins of those
  Step since = 0;
};
PerThread<PendingJoins> pendingJoins;

[[noreturn]] void startAgainWithoutTwins() {
  allowsTwins = false;
  restartSearch();
}

bool descendsFromTwin(const Thread& thread) {
  return thread.firstTwin != kNoThread ||
         (thread.parent != kNoThread && descendsFromTwin(machine.thread(thread.parent)));
}

// Twins and their joiner know less of happens-before than they should, so a race or a memory error
// may be false. If it is real, the search without twins finds it too.
bool mayBeFalse(const Fault& fault) {
  switch (fault.verdict) {
    case Verdict::Assertion:
    case Verdict::Crash:
    case Verdict::Incomplete:
      return std::ranges::any_of(machine.threads, [&](const auto& thread) {
        return thread->hasPendingJoins && machine.exists(*thread) &&
               (thread->id == fault.point.thread ||
                pendingJoins.of(thread->id).since != machine.execution->stepsOf(thread->id));
      });
    default:
      return true;
  }
}

bool endsAsymmetrically() {
  const Execution& execution = *machine.execution;
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    const bool isLeftWaiting =
        thread->hasPendingJoins || execution.stateOf(thread->id) == Execution::State::Following;
    if (isLeftWaiting && !execution.isAbandoned()) return true;
    if (thread->hasPendingJoins &&
        pendingJoins.of(thread->id).since != execution.stepsOf(thread->id))
      return true;
  }
  const MemoryModel model = machine.settings.search.model;
  return model != MemoryModel::Sc && model != MemoryModel::Tso &&
         hasCoherenceCycle(machine.graph());
}

}  // namespace

Thread* findTwin(void* (*routine)(void*), void* argument, bool ignoresArgument) {
  const Thread& self = *machine.self;
  if (!allowsTwins || !machine.settings.search.reduce) return nullptr;
  for (Step step = machine.step; step-- > self.twinsFrom;) {
    const Action& action = machine.graph().at(self.id, step).action;
    if (action.kind != Kind::Spawn) break;
    Thread& sibling = machine.thread(action.otherThread());
    if (sibling.routine == routine && (ignoresArgument || sibling.argument == argument))
      return &sibling;
  }
  return nullptr;
}

void addTwin(Thread& twin, Thread& child) {
  if (twin.firstTwin == kNoThread) twin.firstTwin = twin.id;
  child.firstTwin = twin.firstTwin;
  machine.thread(twin.firstTwin).twinCount++;
}

bool joinWithTwins(Thread& thread, bool needsResult) {
  Thread& self = *machine.self;
  if (thread.firstTwin == kNoThread && !self.hasPendingJoins) return false;
  PendingJoins& joins = *pendingJoins;
  if (!std::exchange(self.hasPendingJoins, true)) joins.since = machine.step;
  if (needsResult || joins.since != machine.step) startAgainWithoutTwins();

  if (thread.firstTwin != kNoThread) {
    const auto isTwin = [&](ThreadId id) {
      return machine.thread(id).firstTwin == thread.firstTwin;
    };
    if (std::ranges::none_of(joins.threads, isTwin))
      joins.missing += machine.thread(thread.firstTwin).twinCount;
    joins.missing--;
  }
  if (!thread.joinable) startAgainWithoutTwins();
  joins.threads.push(thread.id);
  if (joins.missing != 0) return true;

  self.hasPendingJoins = false;
  for (const ThreadId id : joins.threads) joinThread(machine.thread(id));
  joins.threads.resize(0);
  return true;
}

void noteIdentityIsUsed() {
  if (descendsFromTwin(*machine.self)) startAgainWithoutTwins();
}

void noteAddressIsUsed(Address address) {
  const Thread* owner = threadInSlot(slotOf(address));
  if (owner != nullptr && descendsFromTwin(*owner)) startAgainWithoutTwins();
}

void forbidTwins() { allowsTwins = false; }

void noteClockIsUsed() {
  if (machine.self->hasPendingJoins) startAgainWithoutTwins();
  machine.self->twinsFrom = machine.step;
}

bool learnFromTwins() {
  const RunOutcome& outcome = runOutcome();
  if (!machine.graph().hasTwins() || outcome.restart) return false;
  const bool misleads = outcome.fault
                            ? mayBeFalse(*outcome.fault)
                            : machine.execution->divergent() != kNoThread || endsAsymmetrically();
  return misleads && std::exchange(allowsTwins, false);
}

}  // namespace heddle::runtime
