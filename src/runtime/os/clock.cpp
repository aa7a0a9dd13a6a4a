#include "runtime/os/clock.hpp"

#include <algorithm>

#include "runtime/core/faults.hpp"
#include "runtime/core/state.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/reductions/symmetry.hpp"

namespace heddle::runtime {
namespace {

constexpr Nanoseconds kEndOfTime = 8'000'000'000 * kSecond;
constexpr Nanoseconds kTick = 1000;

// A thread's clock after so many of its events.
struct Reading {
  Step steps;
  Nanoseconds time;
};
const PerThread<RunList<Reading>> readings;

Nanoseconds now() {
  noteClockIsUsed();
  Nanoseconds time = kStartOfTime;
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    const RunList<Reading>& history = readings.of(thread->id);
    const auto unseen = std::ranges::partition_point(history, [&](const Reading& reading) {
      return machine.isOrdered(thread->id, reading.steps);
    });
    if (unseen != history.begin()) time = std::max(time, std::prev(unseen)->time);
  }
  return time;
}

Nanoseconds set(Nanoseconds time) {
  RunList<Reading>& history = *readings;
  if (history.empty() || history.back().steps != machine.step) history.push({machine.step, 0});
  addToLog(LogEntry::What::Unobservable);
  return history.back().time = time;
}

}  // namespace

Nanoseconds readClock() {
  if (machine.concurrent)
    noteAssumption({"time-passes-in-sleeps",
                    "time passes in sleeps and timeouts, not while a thread works or waits"});
  addToLog(LogEntry::What::ClockRead);
  return set(now() + kTick);
}

bool hasUsedClock() { return readings.isUsedBy(machine.id) && !readings->empty(); }

void advanceClockTo(Nanoseconds time) {
  if (machine.concurrent && machine.tracing && machine.threads.size() > 1) traceDelay();
  set(std::max(now(), std::min(time, kEndOfTime)));
}

void advanceClockBy(Nanoseconds duration) {
  addToLog(LogEntry::What::Sleep, 0, 0, std::max<Nanoseconds>(duration, 0));
  const Nanoseconds time = now();
  advanceClockTo(time +
                 std::clamp<Nanoseconds>(duration, 0, std::max<Nanoseconds>(0, kEndOfTime - time)));
}

Nanoseconds toNanoseconds(std::int64_t seconds, std::int64_t nanoseconds) {
  return std::clamp<std::int64_t>(seconds, 0, kEndOfTime / kSecond) * kSecond +
         std::clamp<std::int64_t>(nanoseconds, 0, kSecond);
}

}  // namespace heddle::runtime
