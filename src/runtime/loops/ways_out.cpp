#include "runtime/loops/ways_out.hpp"

#include <algorithm>

#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/loops/periods.hpp"

namespace heddle::runtime {
namespace {

struct Reading {
  std::uint64_t site = 0;  // 0 for a choice, or for none
  std::uint64_t value = 0;
  friend bool operator==(Reading, Reading) = default;
};

struct WayOut {
  std::uint32_t thread;  // the slot of the first of its symmetric threads
  Step step;
  Reading reading;
  Reading next;  // none if it does not matter
  friend bool operator==(const WayOut&, const WayOut&) = default;
};
using WaysOut = std::vector<WayOut>;

const Refinement<bool> notesWaysOut("notes-ways-out");
const Refinement<WaysOut> confirmed("confirmed-hang");
const Note<std::vector<WaysOut>> doubtful("doubtful-hangs", mergeLists<WaysOut>);
const Note<WaysOut> taken("ways-out", mergeLists<WayOut>);

bool isFreeChoice(const Event& event) {
  return event.action.kind == Kind::Choice && !event.action.weak &&
         operationOf(event.action) != Operation::SkipRounds &&
         operationOf(event.action) != Operation::TimeDecision;
}

Reading readingOf(const Event& event) {
  if (!event.reads()) return {};
  return {event.action.site, static_cast<std::uint64_t>(machine.graph().valueRead(event))};
}

WayOut wayOutAt(const Event& event) {
  const Graph& graph = machine.graph();
  const Thread& thread = machine.thread(event.thread);
  const bool isSymmetric = thread.firstSymmetric != kNoThread;
  WayOut way{.thread = (isSymmetric ? machine.thread(thread.firstSymmetric) : thread).slot,
             .step = stepWithoutPeriods(event),
             .reading = readingOf(event)};
  for (Step step = event.step + 1; step < graph.eventsOf(thread.id).size(); step++) {
    const Event& next = graph.at(thread.id, step);
    if (!looksAtValue(next)) continue;
    if (std::ranges::count(readsThatSawPeriods(), graph.stampOf(next)) == 0)
      way.next = readingOf(next);
    break;
  }
  return way;
}

// What else the read could get from the periods in which other threads have stopped.
void addOtherReadings(const Event& read, WaysOut& ways) {
  const Graph& graph = machine.graph();
  for (const Stamp stamp : graph.location(read.action.location).writes) {
    const Event& write = graph[stamp];
    if (write.thread == read.thread || !isPartOfWaiting(write) || !read.action.admits(write.value))
      continue;
    if (showsTransients(write) || (looksAtValue(read) && write.value != graph.valueRead(read))) {
      ways.push_back(wayOutAt(read));
      ways.back().reading.value = static_cast<std::uint64_t>(write.value);
    }
  }
}

bool wasTaken(const WayOut& way) {
  return std::ranges::any_of(*taken, [&](const WayOut& other) {
    return other.thread == way.thread && other.step == way.step && other.reading == way.reading &&
           (other.next.site != way.next.site || other.next.value == way.next.value);
  });
}

bool isOpen(const WaysOut& hang) { return std::ranges::none_of(hang, wasTaken); }

}  // namespace

Hang judgeHang() {
  WaysOut ways;
  for (const Event& event : machine.graph().events()) {
    if (!event.blocked && !isPartOfWaiting(event)) continue;
    if (isFreeChoice(event)) ways.push_back(wayOutAt(event));
    if (event.reads()) addOtherReadings(event, ways);
  }
  if (ways.empty() || std::ranges::is_permutation(ways, *confirmed)) return Hang::Certain;
  if (!std::exchange(*notesWaysOut, true)) return Hang::Restart;
  if (isOpen(ways) && std::ranges::count(*doubtful, ways) == 0) doubtful->push_back(ways);
  return Hang::Doubtful;
}

void noteWaysOut() {
  if (!*notesWaysOut) return;
  const auto add = [](const Event& event) {
    const WayOut way = wayOutAt(event);
    if (std::ranges::count(*taken, way) == 0) taken->push_back(way);
  };
  for (const Stamp read : readsThatSawPeriods()) add(machine.graph()[read]);
  for (const Event& event : machine.graph().events()) {
    if (isFreeChoice(event) && !isInPeriod(event)) add(event);
  }
}

bool confirmHang() {
  const auto open = std::ranges::find_if(*doubtful, isOpen);
  // If the confirmed one has not come again, it was of an earlier search with other events.
  if (open == doubtful->end()) return false;
  const auto last = std::ranges::find(*doubtful, *confirmed);
  const auto next =
      last == doubtful->end() ? open : std::find_if(last + 1, doubtful->end(), isOpen);
  if (next == doubtful->end()) return false;
  *confirmed = *next;
  return true;
}

bool hasOpenHang() { return std::ranges::any_of(*doubtful, isOpen); }

}  // namespace heddle::runtime
