#include "runtime/time/stalls.hpp"

#include <algorithm>

#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime::time {
namespace {

const PerThread<RunList<Wait>> waits;

// Finds the earliest time at which another thread could have acted and did not.
class MissedChances {
 public:
  MissedChances(ThreadId waiter, Step from, const Timing& timing)
      : graph_(machine.graph()), waiter_(waiter), from_(from), timing_(timing) {}

  [[nodiscard]] std::int64_t earliest(Step steps) const {
    std::int64_t time = firstUnseenWrite(waiter_, from_, steps);
    for (const auto& thread : machine.threads) {
      if (machine.exists(*thread) && thread->id != waiter_)
        time = std::min(time, firstChanceOf(*thread));
    }
    return time;
  }

 private:
  static constexpr std::int64_t kNever = INT64_MAX;

  [[nodiscard]] bool isLater(Stamp stamp) const {
    return graph_.causalPrefix(stamp)[indexOf(waiter_)] > from_;
  }

  [[nodiscard]] std::int64_t timeOf(Stamp stamp) const {
    std::int64_t time = 0;
    for (std::uint32_t index = 0; index < graph_.width(); index++) {
      const Step steps = graph_.causalPrefix(stamp)[index];
      if (steps != 0)
        time =
            std::max(time, timing_.clockAt(latestEntry(static_cast<ThreadId>(index), steps - 1)));
    }
    return time;
  }

  // Of the writes that could have come first, and that these events of a thread passed over.
  [[nodiscard]] std::int64_t firstUnseenWrite(ThreadId thread, Step from, Step to) const {
    std::int64_t time = kNever;
    for (Step step = from; step < to; step++) {
      const Event& read = graph_.at(thread, step);
      if (!read.reads() || read.action.blind) continue;
      const Stack<Stamp>& writes = graph_.location(read.action.location).writes;
      for (std::uint32_t index = graph_.positionOf(read.source); index < writes.size(); index++) {
        const Event& write = graph_[writes[index]];
        if (write.thread != thread && !isLater(writes[index]) && !isPartOfWaiting(write) &&
            write.value != graph_.valueRead(read)) {
          time = std::min(time, timeOf(writes[index]));
        }
      }
    }
    return time;
  }

  // When the event could have happened, had the waiter gone on waiting.
  [[nodiscard]] std::int64_t timeWithoutWaiter(const Event& event) const {
    const Stamp before = graph_.before(event.thread, event.step);
    if (isLater(before)) return kNever;
    std::int64_t time =
        std::max(timeOf(before), timing_.clockAt(latestEntry(event.thread, event.step)));
    for (const Wait& wait : waitsOf(event.thread)) {
      if (!wait.polls && wait.from == event.step) time = std::max(time, timing_.clockAt(wait.end));
    }
    if (event.action.kind == Kind::Join) return kNever;  // for a thread that ended later
    if (!event.reads() || event.action.guard == Test::Always) return time;
    Stamp last = kInitial;
    for (const Stamp write : graph_.location(event.action.location).writes) {
      if (!isLater(write)) last = write;
    }
    const bool isEnabled = event.action.admits(graph_.valueOf(event.action.location, last));
    return isEnabled ? std::max(time, timeOf(last)) : kNever;
  }

  [[nodiscard]] std::int64_t firstChanceOf(const Thread& thread) const {
    const Step steps = machine.execution->stepsOf(thread.id);
    for (Step step = 0; step < steps; step++) {
      const Event& event = graph_.at(thread.id, step);
      if (isLater(graph_.stampOf(event))) return timeWithoutWaiter(event);
    }
    if (thread.stop == Stop::Spinning) return firstUnseenWrite(thread.id, thread.judgeFrom, steps);
    const bool isBlocked = machine.execution->stateOf(thread.id) == Execution::State::Blocked;
    return isBlocked ? firstUnseenWrite(thread.id, steps - 1, steps) : kNever;
  }

  const Graph& graph_;
  ThreadId waiter_;
  Step from_;
  const Timing& timing_;
};

}  // namespace

// A timed call has just failed a try, or has locked and unlocked a queue to leave it.
void noteTimeout() {
  Step from = machine.step;
  if (from != 0) {
    const Event& last = machine.graph().at(machine.id, from - 1);
    if (last.reads() && !last.writes) from -= 1;
    if (!last.reads() && last.writes && operationOf(last.action) == Operation::Internal) from -= 2;
  }
  waits->push({from, latestEntry(machine.id), /*polls=*/false});
}

// A round that begins with a lock held waits in the gap that it leaves.
void notePoll(Step begins) {
  Step from = begins;
  for (Step step = begins; step < machine.step; step++) {
    const Operation operation = operationOf(machine.graph().at(machine.id, step).action);
    if (operation == Operation::Unlock) from = step + 1;
    if (operation == Operation::Unlock || operation == Operation::Lock) break;
  }
  waits->push({from, latestEntry(machine.id), /*polls=*/true, begins, machine.step});
}

std::span<const Wait> waitsOf(ThreadId thread) {
  if (!waits.isUsedBy(thread)) return {};
  return waits.of(thread);
}

std::int64_t stallBehind(ThreadId waiter, Step from, Step steps, std::int64_t deadline,
                         const Timing& timing) {
  return deadline - std::min(deadline, MissedChances(waiter, from, timing).earliest(steps));
}

}  // namespace heddle::runtime::time
