#include "runtime/reductions/symmetry.hpp"

#include "models/coherence_cycle.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime {
namespace {

const Refinement<bool> allowsSymmetry("symmetry", true);

struct PendingJoins {
  RunList<ThreadId> threads;
  std::uint32_t missing = 0;  // the threads of their groups that are still to be joined
  Step since = 0;
};
const PerThread<PendingJoins> pendingJoins;

[[noreturn]] void startAgainWithoutSymmetry() {
  *allowsSymmetry = false;
  restartSearch();
}

bool descendsFromSymmetric(const Thread& thread) {
  return thread.firstSymmetric != kNoThread ||
         (thread.parent != kNoThread && descendsFromSymmetric(machine.thread(thread.parent)));
}

// Symmetric threads and their joiner know less of happens-before than they should, so a race or a
// memory error may be false. If it is real, the search without the reduction finds it too.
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

Thread* findSymmetric(void* (*routine)(void*), void* argument, bool ignoresArgument) {
  const Thread& self = *machine.self;
  if (!*allowsSymmetry || !machine.settings.search.reduce) return nullptr;
  for (Step step = machine.step; step-- > self.symmetryFrom;) {
    const Action& action = machine.graph().at(self.id, step).action;
    if (action.kind != Kind::Spawn) break;
    Thread& sibling = machine.thread(action.otherThread());
    if (sibling.routine == routine && (ignoresArgument || sibling.argument == argument))
      return &sibling;
  }
  return nullptr;
}

}  // namespace

bool joinSymmetric(Thread& thread, bool needsResult) {
  Thread& self = *machine.self;
  if (thread.firstSymmetric == kNoThread && !self.hasPendingJoins) return false;
  PendingJoins& joins = *pendingJoins;
  if (!std::exchange(self.hasPendingJoins, true)) joins.since = machine.step;
  if (needsResult || joins.since != machine.step) startAgainWithoutSymmetry();

  if (thread.firstSymmetric != kNoThread) {
    const auto isSymmetric = [&](ThreadId id) {
      return machine.thread(id).firstSymmetric == thread.firstSymmetric;
    };
    if (std::ranges::none_of(joins.threads, isSymmetric))
      joins.missing += machine.thread(thread.firstSymmetric).symmetricCount;
    joins.missing--;
  }
  if (!thread.joinable) startAgainWithoutSymmetry();
  joins.threads.push(thread.id);
  if (joins.missing != 0) return true;

  self.hasPendingJoins = false;
  for (const ThreadId id : joins.threads) joinThread(machine.thread(id));
  joins.threads.resize(0);
  return true;
}

void noteIdentityIsUsed() {
  if (descendsFromSymmetric(*machine.self)) startAgainWithoutSymmetry();
}

void noteAddressIsUsed(Address address) {
  const Thread* owner = threadInSlot(slotOf(address));
  if (owner != nullptr && descendsFromSymmetric(*owner)) startAgainWithoutSymmetry();
}

void forbidSymmetry() { *allowsSymmetry = false; }

void noteClockIsUsed() {
  if (machine.self->hasPendingJoins) startAgainWithoutSymmetry();
  machine.self->symmetryFrom = machine.step;
}

bool learnFromSymmetry() {
  const RunOutcome& outcome = runOutcome();
  if (!machine.graph().hasSymmetry() || outcome.restart) return false;
  const bool misleads = outcome.fault
                            ? mayBeFalse(*outcome.fault)
                            : machine.execution->divergent() != kNoThread || endsAsymmetrically();
  return misleads && std::exchange(*allowsSymmetry, false);
}

void attachSymmetry(Observers& observers) { observers.findsSymmetric.attach(findSymmetric); }

}  // namespace heddle::runtime
