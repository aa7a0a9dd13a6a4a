#include "runtime/loops/ways_out.hpp"

#include <algorithm>
#include <map>

#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/loops/periods.hpp"
#include "runtime/memory/locations.hpp"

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

// The latest write to a word that is no part of waiting, by the hash of its history.
struct Content {
  Address address;
  std::uint64_t history;
  friend bool operator==(Content, Content) = default;
};

struct DoubtfulHang {
  WaysOut ways;
  std::vector<std::uint64_t> histories;  // of each way
  std::vector<Content> memory;           // of the words that have such a write
  friend bool operator==(const DoubtfulHang&, const DoubtfulHang&) = default;
};

// A step that was taken, with the state that it needed.
struct Escape {
  std::uint64_t history;
  std::vector<Content> found;  // by the thread's later reads
  friend bool operator==(const Escape&, const Escape&) = default;
};

// Past so many, further escapes are not noted. That can only leave a hang in doubt.
constexpr std::size_t kMostEscapes = 4000;

const Refinement<bool> notesWaysOut("notes-ways-out");
const Refinement<DoubtfulHang> confirmed("confirmed-hang");
const Note<std::vector<DoubtfulHang>> doubtful("doubtful-hangs", mergeLists<DoubtfulHang>);
const Note<WaysOut> taken("ways-out", mergeLists<WayOut>);
const Note<std::vector<Escape>> escapes("escapes", mergeLists<Escape>);

// Hashes of what each event of the run depends on, with periods left out.
class Histories {
 public:
  Histories() : before_(graph_.size()), after_(graph_.size()) {
    std::map<std::pair<ThreadId, Step>, std::uint64_t> upTo;
    for (const Event& event : graph_.events()) {
      const Step step = stepWithoutPeriods(event);
      const bool isSymmetric = machine.thread(event.thread).firstSymmetric != kNoThread;
      if (event.step == 0 && !isSymmetric)
        upTo[{event.thread, 0}] = of(graph_.before(event.thread, 0));
      std::uint64_t hash = mix(upTo[{event.thread, step}], event.action.site);
      if (event.action.kind == Kind::Join) hash = mix(hash, of(event.source));
      if (event.reads()) hash = mix(hash, of(lastingWrite(event.source)));
      const std::uint32_t index = indexOf(graph_.stampOf(event));
      before_[index] = hash;
      const Value outcome = event.reads() ? graph_.valueRead(event) : event.value;
      after_[index] = upTo[{event.thread, step + 1}] =
          mix(hash, static_cast<std::uint64_t>(outcome));
    }
  }

  [[nodiscard]] std::uint64_t ofStep(const Event& event, const WayOut& way) const {
    return mix(before_[indexOf(graph_.stampOf(event))], way.reading.value);
  }

  [[nodiscard]] Content contentAt(LocationId location, Stamp write) const {
    return {atomicObjectAt(location).address, of(lastingWrite(write))};
  }

  [[nodiscard]] Stamp lastingWrite(Stamp write) const {
    while (write != kInitial && (isInPeriod(graph_[write]) || writesBack(graph_[write])))
      write = graph_.writeAt(graph_[write].action.location, graph_[write].position - 1);
    return write;
  }

 private:
  [[nodiscard]] std::uint64_t of(Stamp stamp) const {
    return stamp == kInitial ? 0 : after_[indexOf(stamp)];
  }

  const Graph& graph_ = machine.graph();
  std::vector<std::uint64_t> before_;
  std::vector<std::uint64_t> after_;
};

Escape escapeAt(const Event& event, const WayOut& way, const Histories& histories) {
  const Graph& graph = machine.graph();
  Escape escape{histories.ofStep(event, way), {}};
  for (Step step = event.step + 1; step < graph.eventsOf(event.thread).size(); step++) {
    const Event& read = graph.at(event.thread, step);
    if (!read.reads()) continue;
    // What was written only after the step does not depend on the hang.
    const Stamp source = histories.lastingWrite(read.source);
    if (source != kInitial && views::holds(graph.causalPrefix(source), event)) continue;
    const Content content = histories.contentAt(read.action.location, source);
    if (std::ranges::count(escape.found, content) == 0) escape.found.push_back(content);
  }
  return escape;
}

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

bool isClosed(const DoubtfulHang& hang) { return std::ranges::none_of(hang.ways, wasTaken); }

bool isExcused(const DoubtfulHang& hang) {
  const auto isOffered = [&](Content content) {
    const auto held = std::ranges::find(hang.memory, content.address, &Content::address);
    return content.history == (held != hang.memory.end() ? held->history : 0);
  };
  return std::ranges::any_of(*escapes, [&](const Escape& escape) {
    return std::ranges::count(hang.histories, escape.history) != 0 &&
           std::ranges::all_of(escape.found, isOffered);
  });
}

}  // namespace

Hang judgeHang() {
  if (needsMorePeriods()) return Hang::Doubtful;
  const Graph& graph = machine.graph();
  const Histories histories;
  DoubtfulHang hang;
  for (const Event& event : graph.events()) {
    if (!event.blocked && !isPartOfWaiting(event)) continue;
    if (isFreeChoice(event)) hang.ways.push_back(wayOutAt(event));
    if (event.reads()) addOtherReadings(event, hang.ways);
    while (hang.histories.size() < hang.ways.size())
      hang.histories.push_back(histories.ofStep(event, hang.ways[hang.histories.size()]));
  }
  if (hang.ways.empty() || std::ranges::is_permutation(hang.ways, confirmed->ways))
    return Hang::Certain;
  if (!std::exchange(*notesWaysOut, true)) return Hang::Restart;
  for (const LocationId location : graph.usedLocations()) {
    const Content content = histories.contentAt(location, graph.lastWrite(location));
    if (content.history != 0) hang.memory.push_back(content);
  }
  if (!isExcused(hang) && std::ranges::count(*doubtful, hang) == 0) doubtful->push_back(hang);
  return Hang::Doubtful;
}

void noteWaysOut() {
  if (!*notesWaysOut) return;
  const Histories histories;
  const auto add = [&](const Event& event) {
    const WayOut way = wayOutAt(event);
    if (std::ranges::count(*taken, way) == 0) taken->push_back(way);
    if (escapes->size() >= kMostEscapes) return;
    Escape escape = escapeAt(event, way, histories);
    if (std::ranges::count(*escapes, escape) == 0) escapes->push_back(std::move(escape));
  };
  for (const Stamp read : readsThatSawPeriods()) add(machine.graph()[read]);
  for (const Event& event : machine.graph().events()) {
    if (isFreeChoice(event) && !isInPeriod(event)) add(event);
  }
}

bool confirmHang() {
  // If the confirmed one has not come again, it was of an earlier search with other events.
  const auto last = std::ranges::find(*doubtful, *confirmed);
  const auto next = std::find_if(last == doubtful->end() ? doubtful->begin() : last + 1,
                                 doubtful->end(), isClosed);
  if (next == doubtful->end()) return false;
  *confirmed = *next;
  return true;
}

bool hasOpenHang() { return !std::ranges::all_of(*doubtful, isExcused); }

}  // namespace heddle::runtime
