#include "runtime/loops/counters.hpp"

#include <algorithm>
#include <span>

#include "runtime/memory/footprint.hpp"

namespace heddle::runtime {
namespace {

// Nothing counts so far by small steps: it would take centuries.
constexpr std::uint64_t kOutOfReach = std::uint64_t{1} << 62;

// How far a value can move without passing the threshold.
std::uint64_t roomBefore(std::uint64_t threshold, const abi::Counter& counter,
                         std::uint64_t value) {
  return (counter.step > 0 ? threshold - value - 1 : value - threshold) & counter.mask;
}

// Empty if it will pass no threshold.
std::optional<std::uint64_t> roomInZone(const abi::Counter& counter, std::uint64_t value) {
  // A negative number has remainders of its own.
  if (counter.modulus != 0 && value > counter.mask / 2) return 0;
  std::uint64_t room = kOutOfReach;
  for (const std::uint64_t threshold : std::span(counter.values).first(counter.thresholds))
    room = std::min(room, roomBefore(threshold, counter, value));
  const bool overflowsFirst =
      counter.hasLimit != 0 && room >= roomBefore(counter.limit, counter, value);
  return room == kOutOfReach || overflowsFirst ? std::nullopt : std::optional(room);
}

const Event& ownEvent(Step step) { return machine.graph().at(machine.id, step); }

}  // namespace

std::uint64_t nameOf(const abi::Counter& counter, std::uint64_t value) {
  if (roomInZone(counter, value)) return mix(0, value);
  return mix(mix(0, kOutOfReach), counter.modulus != 0 ? value % counter.modulus : 0);
}

std::uint64_t stepsToNextZone(const abi::Counter& counter, std::uint64_t value) {
  std::uint64_t room = roomInZone(counter, value).value_or(kOutOfReach);
  const std::uint64_t modulus = counter.modulus;
  for (const std::uint64_t remainder :
       std::span(counter.values).subspan(counter.thresholds, counter.remainders)) {
    room = std::min(room, (remainder + modulus - value % modulus - 1) % modulus);
  }
  return room / std::abs(counter.step) + 1;
}

bool staysInZone(const abi::Counter& counter) {
  return counter.after == counter.before ||
         (counter.after == ((counter.before + counter.step) & counter.mask) &&
          stepsToNextZone(counter, counter.before) > 1);
}

// A read can be made again unless the thread has since learnt of a newer write. So a round is
// repeatable if it learns nothing after its first event, or nothing that the one before it had not.
bool isRepeatable(const Iteration& round, Step start, std::optional<Step> previous) {
  if (round.readsClock || round.drifts) return false;
  const Graph& graph = machine.graph();
  const Step count = machine.step - start;
  // A copy's first read would follow this round's stores and fences, which may order it.
  const Step exempt = round.publishes || round.fences ? 0 : 1;
  for (Step index = exempt; index < count; index++) {
    const Event& read = ownEvent(start + index);
    if (!read.reads()) continue;
    if (read.source != kInitial && graph[read.source].thread == machine.id &&
        (!isOfValue(read) || graph[read.source].step >= previous.value_or(start))) {
      continue;
    }
    if (!previous || start - *previous != count) return false;
    const Event& before = ownEvent(*previous + index);
    if (!before.reads() || before.action.location != read.action.location ||
        before.source != read.source) {
      return false;
    }
  }
  return true;
}

}  // namespace heddle::runtime
