// Deadlocks and livelocks: where each thread waits, and for whom.
#include <fmt/format.h>

#include <algorithm>

#include "diagnostics/causes.hpp"
#include "diagnostics/findings.hpp"
#include "report/text.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/shims/rust/waits.hpp"

namespace heddle::runtime {
namespace {

using Waiters = std::vector<Waiter>;

constexpr std::size_t kMostWaiters = 8;

bool wantsLock(const Waiter& waiter) {
  return waiter.what == Waiter::For::Object &&
         (waiter.operation == Operation::Lock || waiter.operation == Operation::ReadLock);
}

bool isOnChannel(const Waiter& waiter) {
  return waiter.what != Waiter::For::Thread && isBlockedOnChannel(waiter.point.thread);
}

// The latest event at `address` that took place and that `matches`.
template <typename Predicate>
std::optional<StepIndex> latestAt(const DiagnosticContext& context, Address address,
                                  Predicate matches) {
  for (StepIndex step = context.steps().size(); step-- > 0;) {
    const Event* event = context.eventOf(step);
    if (event != nullptr && event->accesses() && context.steps()[step].address == address &&
        matches(*event)) {
      return step;
    }
  }
  return {};
}

// Where the holder took the lock that the waiter wants.
std::optional<StepIndex> holdingStep(const DiagnosticContext& context, const Waiter& waiter) {
  if (!wantsLock(waiter)) return {};
  return latestAt(context, waiter.point.address, [&](const Event& event) {
    const Operation operation = operationOf(event);
    return event.thread == waiter.other && event.writes &&
           (operation == Operation::Lock || operation == Operation::ReadLock);
  });
}

// All sleeps make the same event, so this finds the operation and the object with which the wait
// began.
Waiter resolveSleep(const DiagnosticContext& context, Waiter waiter) {
  if (waiter.operation != Operation::Sleep) return waiter;
  if (const std::optional<StepIndex> step = context.enqueueingBefore(waiter.point.after)) {
    waiter.operation = operationOf(*context.eventOf(*step));
    waiter.point.address = context.steps()[*step].address;
  }
  return waiter;
}

// A signal that came while nobody waited.
std::optional<StepIndex> earlySignal(const DiagnosticContext& context, const Waiter& waiter) {
  if (waiter.operation != Operation::ConditionWait) return {};
  const auto last = latestAt(context, waiter.point.address, [](const Event& event) {
    return operationOf(event) == Operation::ConditionSignal ||
           operationOf(event) == Operation::ConditionBroadcast;
  });
  return last && !context.eventOf(*last)->writes ? last : std::nullopt;
}

std::string objectOf(DiagnosticContext& context, const Waiter& waiter) {
  const Point& point = waiter.point;
  return waiter.what == Waiter::For::Loop ? context.names().place(point.address, point.size)
                                          : context.objectAt(point.address);
}

// What follows the thread's name: "waits to lock `a`, which T2 holds".
std::string describeWait(DiagnosticContext& context, const Waiter& waiter) {
  if (waiter.what == Waiter::For::Thread)
    return fmt::format("waits for {} to end", nameOf(waiter.other));
  if (isOnChannel(waiter)) return "waits on a channel";
  if (waiter.what == Waiter::For::Object && waiter.operation == Operation::Park)
    return "is parked, and nobody unparks it";
  if (waiter.operation == Operation::ScopeEnd) return "waits for the threads of its scope to end";
  const bool isLoop = waiter.what == Waiter::For::Loop;
  if (waiter.point.address == 0) return isLoop ? "loops for ever" : "waits for ever";
  const std::string object = objectOf(context, waiter);
  if (isLoop) return fmt::format("spins on `{}` for ever", object);
  if (wantsLock(waiter)) {
    std::string wait = fmt::format("waits to lock `{}`", object);
    if (waiter.other == kNoThread) return wait;
    if (waiter.other == waiter.point.thread) return wait + ", which it already holds";
    return fmt::format("{}, which {} holds", wait, nameOf(waiter.other));
  }
  switch (waiter.operation) {
    case Operation::ConditionWait:
      return fmt::format("waits for a signal on `{}`", object);
    case Operation::SemaphoreWait:
      return fmt::format("waits for a post to `{}`", object);
    case Operation::BarrierArrive:
      return fmt::format("waits for more threads to reach `{}`", object);
    case Operation::OnceEnter:
      return fmt::format("waits for the initialiser of `{}` to finish", object);
    default:
      return fmt::format("waits to be woken on `{}`", object);
  }
}

const Waiter* findWaiter(const Waiters& all, ThreadId thread) {
  const auto found = std::ranges::find_if(
      all, [&](const Waiter& waiter) { return waiter.point.thread == thread; });
  return found == all.end() ? nullptr : &*found;
}

// Threads of which each waits for the next, and the last for the first.
std::vector<const Waiter*> findCycle(const Waiters& all) {
  for (const Waiter& start : all) {
    std::vector<const Waiter*> cycle;
    for (const Waiter* at = &start; at != nullptr && cycle.size() < all.size();) {
      cycle.push_back(at);
      at = findWaiter(all, at->other);
      if (at == &start) return cycle;
    }
  }
  return {};
}

// The threads at the heart of the hang come first, and those that merely join them last.
std::vector<const Waiter*> byImportance(const Waiters& all,
                                        const std::vector<const Waiter*>& cycle) {
  std::vector<const Waiter*> waiters = cycle;
  for (const auto what : {Waiter::For::Loop, Waiter::For::Object, Waiter::For::Thread}) {
    for (const Waiter& waiter : all) {
      if (waiter.what == what && std::ranges::count(cycle, &waiter) == 0) {
        waiters.push_back(&waiter);
      }
    }
  }
  return waiters;
}

void explainCycle(const std::vector<const Waiter*>& cycle, report::Finding& finding) {
  std::vector<std::string> threads;
  threads.reserve(cycle.size());
  for (const Waiter* waiter : cycle) threads.push_back(nameOf(waiter->point.thread));
  const std::string last = threads.back();
  threads.pop_back();
  finding.message = fmt::format("{} and {} wait for each other", fmt::join(threads, ", "), last);
  if (std::ranges::all_of(cycle, [](const Waiter* waiter) { return wantsLock(*waiter); })) {
    finding.why.emplace_back("Each of them holds a lock that the next one needs.");
    finding.help = "take these locks in the same order in every thread";
  }
}

void explainWait(DiagnosticContext& context, const Narration& narration, const Waiters& all,
                 const Waiter& waiter, report::Finding& finding) {
  if (const std::optional<StepIndex> signal = earlySignal(context, waiter)) {
    finding.why.push_back(fmt::format(
        "The signal ({}) came before {} began to wait, and a condition variable keeps no signals.",
        narration.numberOf(*signal), nameOf(waiter.point.thread)));
    finding.help =
        "change the condition under the mutex, and test it under the mutex before each wait";
  } else if (wantsLock(waiter) && waiter.other != kNoThread &&
             findWaiter(all, waiter.other) == nullptr) {
    finding.why.push_back(fmt::format("{} ended without unlocking `{}`.", nameOf(waiter.other),
                                      objectOf(context, waiter)));
  } else if (waiter.what == Waiter::For::Loop) {
    finding.why.emplace_back("The loop only repeats itself, and no other thread can still end it.");
  }
}

}  // namespace

void explainHang(DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  if (fault.waiters.empty()) return;
  Waiters all = fault.waiters;
  for (Waiter& waiter : all) {
    waiter = resolveSleep(context, waiter);
    // The program made one call. The loop is in Heddle's model of it.
    if (isOnChannel(waiter)) waiter.what = Waiter::For::Object;
  }
  if (std::ranges::count(all, Waiter::For::Loop, &Waiter::what) == 0)
    finding.verdict = Verdict::Deadlock;
  const std::vector<const Waiter*> cycle = findCycle(all);
  std::vector<const Waiter*> waiters = byImportance(all, cycle);
  if (waiters.size() > kMostWaiters) {
    finding.notes.push_back(fmt::format(
        "{} not shown", report::counted(waiters.size() - kMostWaiters, "more waiting thread")));
    waiters.resize(kMostWaiters);
  }

  Focus focus;
  std::vector<Point> points;
  for (const Waiter* waiter : waiters) {
    focus.threads.insert(waiter->point.thread);
    focus.add(holdingStep(context, *waiter));
    focus.add(earlySignal(context, *waiter));
    points.push_back(waiter->point);
  }
  const Timeline timeline = arrangeTimeline(context, std::nullopt);
  const Cause cause = Cause::ofOutcome(context, timeline, points);
  cause.addTo(focus, context);
  Narration narration(context, timeline, focus);

  for (const Waiter* waiter : waiters) {
    std::string wait = describeWait(context, *waiter);
    const std::string thread = nameOf(waiter->point.thread);
    const std::string sentence = fmt::format("{} {}", thread, wait);
    if (finding.message.empty()) finding.message = sentence;
    std::erase(wait, '`');
    const LineNumber line = narration.append(waiter->point, wait);
    showPoint(context, waiter->point, waiter->what == Waiter::For::Loop ? "spins" : "waits", line,
              sentence, finding);
    if (const std::optional<StepIndex> step = holdingStep(context, *waiter)) {
      finding.labels.push_back(
          {context.positionOf(context.steps()[*step].stack),
           fmt::format("{} locks `{}`", nameOf(waiter->other), objectOf(context, *waiter)),
           narration.numberOf(*step)});
    }
  }
  if (cycle.size() > 1) {
    explainCycle(cycle, finding);
  } else {
    explainWait(context, narration, all, *waiters[0], finding);
  }
  if (machine.exited) {
    finding.notes.emplace_back(
        "the program exits meanwhile; if threads may be left like this, --allow "
        "lock-cycle-at-exit");
  }
  cause.explainOutcome(context, narration, finding);
  finding.trace = narration.finish();
}

}  // namespace heddle::runtime
