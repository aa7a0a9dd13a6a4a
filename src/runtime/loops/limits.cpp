#include "runtime/loops/limits.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <csignal>
#include <utility>

#include "runtime/core/faults.hpp"
#include "runtime/core/memory_limit.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint64_t kMaxIterations = 100'000'000;
constexpr std::uint64_t kFirstBound = 3;
constexpr std::uint64_t kLastBound = 3000;
// A loop that counts nothing and has gone round so often on old values is open.
constexpr std::uint32_t kManyStaleRounds = 48;

// Past a limit the run goes on for a while, to see which loop is the one that it never leaves.
enum Watch : std::uint8_t { kOff, kForEvents, kForTime, kTimeIsUp, kPastTimeout };
const CheckState<volatile std::sig_atomic_t> watch(kOff);

struct Suspect {
  Address loop;
  ThreadId thread;
  std::uint64_t count;
  bool wasEnteredAgain;
  CallStack stack;
};

const CheckState<std::vector<Suspect>> suspects;
const Refinement<std::vector<Address>> endlessLoops("endless-loops");
const Refinement<std::uint64_t> bound("loop-bound", kFirstBound);
const Refinement<std::vector<Cut>> openLoops("open-loops");
const Note<std::uint64_t> boundsMet("loop-bounds-met", mergeBits);  // a bit for each
const CheckState<bool> hasSettled;
Cut withoutStack(const Cut& cut) { return {cut.loop, cut.message}; }
const Note<std::vector<Cut>> allCuts("cuts", mergeLists<Cut, withoutStack>);
const Refinement<bool> retriesStartAfresh("retries-start-afresh");

[[noreturn]] void blame(Address loop, CallStack stack, const std::string& limit) {
  const std::string message = "this loop had not ended after " + limit;
  if (!machine.concurrent) {
    fail(
        {.verdict = Verdict::Incomplete, .message = message, .point = {.stack = std::move(stack)}});
  }
  endlessLoops->push_back(loop);
  noteOpenLoop({loop, message, std::move(stack)});
  restartSearch();
}

[[noreturn]] void blameSuspect(const std::string& limit) {
  const auto isBounded = [](const Suspect& suspect) {
    return std::ranges::count(*endlessLoops, suspect.loop) != 0;
  };
  std::erase_if(*suspects, isBounded);
  if (suspects->empty()) fail(Verdict::Incomplete, "the execution had not ended after " + limit);
  const Suspect& worst = *std::ranges::max_element(*suspects, {}, [](const Suspect& suspect) {
    return std::pair(!suspect.wasEnteredAgain, suspect.count);
  });
  blame(worst.loop, worst.stack, limit);
}

void observe(Address loop, std::uint64_t count) {
  if (*watch == kTimeIsUp) blameSuspect(fmt::format("{} s in one execution", kMaxSecondsInOneRun));
  for (Suspect& suspect : *suspects) {
    if (suspect.loop != loop || suspect.thread != machine.id) continue;
    suspect.wasEnteredAgain = suspect.wasEnteredAgain || count <= suspect.count;
    suspect.count = count;
    return;
  }
  suspects->push_back({loop, machine.id, count, false, unwindCallStack()});
}

// --unroll leaves alone the loops that only compute, or that start and join threads.
bool madeAccess(Mark start) {
  if (!machine.concurrent) return machine.afterAccessInStartUp > start.entries;
  for (Step step = start.steps; step < machine.step; step++) {
    const Event& event = machine.graph().at(machine.id, step);
    if (event.accesses() || event.action.kind == Kind::Choice) return true;
  }
  return false;
}

// A loop that does get somewhere by reading, as along a list, then shows as a livelock.
void dropIfFailedAttempt(Address loop, Mark start) {
  bool reads = false;
  for (Step step = start.steps; step < machine.step; step++) {
    const Event& event = machine.graph().at(machine.id, step);
    if (event.writes || event.spurious || !isAccessOrFence(event.action.kind)) return;
    reads = reads || event.reads();
  }
  if (!reads || machine.observers.isUndisturbed()) return;
  noteAssumptionAt({"retries-start-afresh",
                    "an attempt of this loop that writes no atomic leaves nothing for the next "
                    "(heddle_retries_start_afresh)"},
                   loop);
  stopSpinning(start.steps, start.steps);
}

bool hasStaleEvent(Mark start) {
  for (Step step = start.steps; step < machine.step; step++) {
    if (!machine.graph().at(machine.id, step).maximal) return true;
  }
  return false;
}

void onLongLoop(Address loop, std::uint64_t count, Mark start, bool isCounted) {
  if (*watch == kPastTimeout) failForTimeout();
  if (*retriesStartAfresh && machine.concurrent) dropIfFailedAttempt(loop, start);
  if (*watch != kOff) return observe(loop, count);
  const bool isBounded = std::ranges::count(*endlessLoops, loop) != 0;
  if (isBounded && count > *bound) {
    *boundsMet |= std::bit_floor(*bound);
    stopThread(Stop::Bound);
  }
  if (!isBounded && !isCounted && machine.settings.unroll == 0 && count > kManyStaleRounds &&
      machine.self->staleEvents > kManyStaleRounds && hasStaleEvent(start)) {
    blame(loop, unwindCallStack(), fmt::format("{} iterations on old values", kManyStaleRounds));
  }
  const std::uint64_t unroll = machine.settings.unroll;
  if (unroll != 0 && count > unroll && madeAccess(start)) {
    if (std::ranges::count(*allCuts, loop, &Cut::loop) == 0) {
      allCuts->push_back(
          {loop, fmt::format("this loop was cut by --unroll {}", unroll), unwindCallStack()});
    }
    stopThread(Stop::Bound);
  }
  if (count > kMaxIterations)
    blame(loop, unwindCallStack(), fmt::format("{} iterations", kMaxIterations));
}

void startWatching(Watch reason) {
  *watch = reason;
  machine.canBeSaved = false;
  __heddle_state.loopLimit = 0;
}

void resetLimits() {
  *watch = kOff;
  suspects->clear();
  std::uint64_t limit = endlessLoops->empty() ? kMaxIterations : *bound;
  if (machine.settings.unroll != 0) limit = std::min(limit, machine.settings.unroll);
  __heddle_state.loopLimit = *retriesStartAfresh ? 0 : limit;
}

// Loops report their iterations only once that can matter.
void onStaleEvent() {
  if (++machine.self->staleEvents <= kManyStaleRounds) return;
  __heddle_state.loopLimit = std::min<std::uint64_t>(__heddle_state.loopLimit, kManyStaleRounds);
}

void onEventLimit() {
  const std::uint64_t limit = machine.settings.search.maxEvents;
  if (*watch == kOff) startWatching(kForEvents);
  if (machine.graph().size() > limit + limit / 16 + 16) {
    blameSuspect(fmt::format("{} events (--max-events)", limit));
  }
}

}  // namespace

void assumeRetriesStartAfresh() {
  if (std::exchange(*retriesStartAfresh, true)) return;
  if (machine.concurrent) restartSearch();
}

void onLongRun(double seconds) {
  if (*watch == kOff && seconds > kMaxSecondsInOneRun - 1) startWatching(kForTime);
  if (*watch == kForTime && seconds > kMaxSecondsInOneRun) *watch = kTimeIsUp;
}

void onTimeout() { startWatching(kPastTimeout); }

void failForTimeout() {
  failIfOutOfMemory();  // the watchdog ends a run in the same way for either limit
  fail(Verdict::Incomplete,
       fmt::format("the time limit of {} s ran out here", machine.settings.search.timeoutSeconds));
}

void addCut(std::string message) {
  // Some cuts show only at the end of a run, when no thread is running.
  const Address site = machine.self != nullptr ? innermostCaller() : 0;
  if (std::ranges::count(*allCuts, site, &Cut::loop) != 0) return;
  allCuts->push_back({site, std::move(message), site != 0 ? unwindCallStack() : CallStack{}});
}

void addCutAt(Address site, std::string message) {
  if (std::ranges::count(*allCuts, site, &Cut::loop) == 0)
    allCuts->push_back({site, std::move(message), {site}});
}

void noteOpenLoop(Cut cut) {
  if (std::ranges::count(*openLoops, cut.loop, &Cut::loop) == 0)
    openLoops->push_back(std::move(cut));
}

bool deepenSearch() {
  *hasSettled = (*boundsMet & std::bit_floor(*bound)) == 0;
  if (*hasSettled || *bound >= kLastBound) return false;
  *bound *= 2;
  return true;
}

bool loopsAreBounded() { return machine.settings.unroll != 0 || hasHitLimit(); }
bool hasHitLimit() { return !openLoops->empty(); }

std::vector<Cut> cuts() {
  std::vector<Cut> all = *allCuts;
  if (*hasSettled) return all;
  for (Cut cut : *openLoops) {
    if (std::ranges::count(*endlessLoops, cut.loop) != 0)
      cut.message += fmt::format(", so it was cut at {} iterations", *bound);
    all.push_back(std::move(cut));
  }
  return all;
}

void attachLimits(Observers& observers) {
  observers.runBegins.attach(resetLimits);
  observers.staleEventMade.attach(onStaleEvent);
  observers.eventLimitPassed.attach(onEventLimit);
}

}  // namespace heddle::runtime

void __heddle_loop_limit(std::uint64_t count, std::uint64_t mark, std::uint32_t isCounted) {
  using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)
  onLongLoop(addressOf(__builtin_return_address(0)), count, std::bit_cast<Mark>(mark),
             isCounted != 0);
}
