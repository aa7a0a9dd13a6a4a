#include "runtime/os/clock.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/core/state.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/time/arithmetic.hpp"
#include "runtime/time/decisions.hpp"
#include "runtime/time/history.hpp"
#include "runtime/time/stalls.hpp"
#include "runtime/time/stamps.hpp"

namespace heddle::runtime {
namespace {

using namespace time;  // NOLINT(google-build-using-namespace)

// What each clock shows at the earliest: September 2001, and eleven days after booting.
constexpr Wide kRealStart = Wide{1'000'000'000} * kSecond;
constexpr Wide kMonotonicStart = Wide{1'000'000} * kSecond;

// The most processor time between two readings that have a sleep or a timeout between them.
constexpr Nanoseconds kWorkOfSleep = 1'000'000;

const RunState<bool> isClockRead;

struct ProcessorReading {
  Term moment = 0;
  Term used = 0;
  std::size_t sleeps = 0;  // before it
};
const PerThread<std::array<ProcessorReading, 2>> latestProcessorReadings;

Term startOf(Clock clock) {
  if (clock == Clock::Monotonic) return constant(kMonotonicStart);
  return plus(termOf({Variable::Kind::Phase}), kRealStart);
}

void require(Term test) { append({.kind = Entry::Kind::Premise, .term = test}); }

// Work is not measured, so it may take any processor time. A program that sleeps or times out
// between two readings is taken to do little else.
Term readProcessorTime(Clock clock) {
  const bool isOfProcess = clock == Clock::Process;
  const ProcessorReading previous = (*latestProcessorReadings)[isOfProcess ? 1 : 0];
  ProcessorReading now{newVariable(Variable::Kind::Moment), newVariable(Variable::Kind::Processor)};
  std::vector<Term> earlier(machine.threads.size(), constant(0));
  const History history(present());
  for (const EntryId id : history.entries()) {
    const Entry& entry = entryAt(id);
    if (entry.isSleep()) now.sleeps++;
    if (isOfProcess && entry.isOfProcess) earlier[indexOf(entry.thread)] = entry.processor;
  }
  append({.kind = Entry::Kind::Reading,
          .term = now.moment,
          .processor = now.used,
          .isOfProcess = isOfProcess});
  for (const Term other : earlier) {
    if (!isConstant(other)) require(atLeast(now.used, other));
  }
  if (previous.used != 0) {
    const Term work = subtract(now.used, previous.used);
    const bool isAlone = machine.self->parent == kNoThread && machine.self->spawned == 0;
    if (!isOfProcess) require(work);
    if (!isOfProcess || isAlone) require(atLeast(subtract(now.moment, previous.moment), work));
    if (now.sleeps > previous.sleeps) require(atLeast(constant(kWorkOfSleep), work));
  }
  (*latestProcessorReadings)[isOfProcess ? 1 : 0] = now;
  return now.used;
}

}  // namespace

std::optional<Clock> clockNamed(clockid_t name) {
  switch (name) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI:
      return Clock::RealTime;
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM:
      return Clock::Monotonic;
    case CLOCK_PROCESS_CPUTIME_ID:
      return Clock::Process;
    case CLOCK_THREAD_CPUTIME_ID:
      return Clock::Thread;
    default:
      constexpr clockid_t kIsOfThread = 4;  // in a name from pthread_getcpuclockid
      if (name >= 0) return std::nullopt;
      return (name & kIsOfThread) != 0 ? Clock::Thread : Clock::Process;
  }
}

Term readClock(Clock clock) {
  *isClockRead = true;
  addToLog(LogEntry::What::ClockRead);
  if (clock == Clock::Process || clock == Clock::Thread) return readProcessorTime(clock);
  const Term moment = newVariable(Variable::Kind::Moment);
  append({.kind = Entry::Kind::Reading, .term = moment});
  return add(startOf(clock), moment);
}

bool hasUsedClock() {
  return isClockRead.isUsed() && std::ranges::any_of(History(present()).entries(), [](EntryId id) {
           return entryAt(id).kind == Entry::Kind::Reading;
         });
}

// All readings are at one moment, which differs in each search with other random numbers.
std::int64_t placeholderOf(Term time) {
  const Wide moment = Wide{machine.settings.inputs.seed} * 1'001'001'001;
  return static_cast<std::int64_t>(evaluate(time, [&](Term variable) {
    return nodeOf(variable).variable.kind == Variable::Kind::Moment ? moment : 0;
  }));
}

std::int64_t returnTime(const void* model, Term time) {
  giveResult(model, time);
  return placeholderOf(time);
}

std::int64_t loadToPrint(const void* address, std::uint64_t size) {
  const Term stamp = takeStamp(address, size);
  useBytes(address, size);
  std::int64_t bits = 0;
  std::memcpy(&bits, address, size);
  return stamp != 0 && isNumber(stamp) ? static_cast<std::int64_t>(earliestValue(stamp)) : bits;
}

Term takeInteger(unsigned position, std::int64_t bits, unsigned width, bool isSigned) {
  return valueIn(asTerm(takeArgument(position), bits, width), width, isSigned);
}

Term takeDouble(unsigned position, double value) {
  const Term number =
      asTerm(takeArgument(position), std::bit_cast<std::int64_t>(value), abi::kReal);
  return times(floorOf(times(valueIn(number, abi::kReal, true), -1), kRealScale), -1);
}

// A wait that would outlast every execution stands for one of a year.
void advanceClockBy(Nanoseconds length) {
  if (length > 0) append({.kind = Entry::Kind::Pause, .length = std::min(length, kYear)});
  addToLog(LogEntry::What::Sleep, 0, 0, std::max<Nanoseconds>(length, 0));
}

// A length that is not followed could be 0.
void sleepFor(Timeout timeout) {
  const Term time = timeout.clock ? subtract(timeout.time, startOf(*timeout.clock)) : timeout.time;
  if (!isNumber(time) || nodeOf(time).high <= 0) return advanceClockBy(0);
  if (nodeOf(time).low > kYear) return advanceClockBy(kYear);
  if (!timeout.clock && isConstant(time))
    return advanceClockBy(static_cast<Nanoseconds>(nodeOf(time).low));
  append({.kind = timeout.clock ? Entry::Kind::Until : Entry::Kind::Sleep, .term = time});
  addToLog(LogEntry::What::ClockRead);
}

void timeOut(Timeout timeout) {
  sleepFor(timeout);
  noteTimeout();
}

}  // namespace heddle::runtime
