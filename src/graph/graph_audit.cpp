// Graph::audit. It computes everything again from the definitions, and shares no code with the
// incremental updates that it checks.
#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "graph/graph.hpp"

namespace heddle {
namespace {

using Clock = std::vector<Step>;

void join(Clock& clock, const Clock& other) {
  for (std::size_t lane = 0; lane < clock.size(); lane++) {
    clock[lane] = std::max(clock[lane], other[lane]);
  }
}

// Each check relies on those before it, and returns a fault or null.
class Audit {
 public:
  explicit Audit(const Graph& graph)
      : graph_(graph), threads_(graph.width()), spawns_(graph.width(), kInitial) {}

  std::string run() {
    for (const auto check : {&Audit::checkThread, &Audit::checkSource, &Audit::checkValue,
                             &Audit::checkCoherenceOrder, &Audit::checkViews}) {
      for (const Event& event : graph_.events()) {
        if (const char* fault = (this->*check)(event)) {
          return "event " + std::to_string(indexOf(graph_.stampOf(event))) + ": " + fault;
        }
      }
    }
    const char* fault = checkLists();
    return fault != nullptr ? fault : "";
  }

 private:
  struct Accesses {
    std::vector<Stamp> reads;
    std::uint32_t writes = 0;
  };

  // The event before it in its thread, else the thread's spawn, else kInitial.
  [[nodiscard]] Stamp previousOf(const Event& event) const {
    const std::uint32_t thread = indexOf(event.thread);
    return event.step > 0 ? threads_[thread][event.step - 1] : spawns_[thread];
  }

  const char* checkThread(const Event& event) {
    const std::uint32_t thread = indexOf(event.thread);
    if (thread >= graph_.width() || (thread >= graph_.roots() && spawns_[thread] == kInitial)) {
      return "its thread has not been spawned";
    }
    if (event.step != threads_[thread].size()) return "its step is out of program order";
    threads_[thread].push_back(graph_.stampOf(event));
    if (event.step > 0) {
      const Event& previous = graph_[previousOf(event)];
      if (previous.blocked || previous.action.kind == Kind::End) return "its thread had stopped";
    }
    if (event.action.kind != Kind::Spawn) return nullptr;
    const std::uint32_t child = indexOf(event.action.otherThread());
    if (child < graph_.roots() || child >= graph_.width() || spawns_[child] != kInitial) {
      return "it spawns a thread that is not new";
    }
    spawns_[child] = graph_.stampOf(event);
    return nullptr;
  }

  const char* checkSource(const Event& event) {
    const Action& action = event.action;
    if (event.accesses() && indexOf(action.location) >= graph_.locationLimit()) {
      return "its location was never declared";
    }
    if (event.source == kInitial) return action.kind == Kind::Join ? "it joins nothing" : nullptr;
    if (event.source >= graph_.stampOf(event)) return "its source is not stamped before it";
    const Event& source = graph_[event.source];
    if (action.kind == Kind::Join) {
      const bool isEnd = source.action.kind == Kind::End && source.thread == action.otherThread();
      return isEnd ? nullptr : "its source is not the end of the thread that it joins";
    }
    const bool isWrite =
        event.reads() && source.writes && source.action.location == action.location;
    return isWrite ? nullptr : "its source is not a write to its location";
  }

  const char* checkValue(const Event& event) {
    const Action& action = event.action;
    Event expected{.value = action.operand, .writes = action.kind == Kind::Store};
    if (event.reads()) {
      const Value old = graph_.valueRead(event);
      expected.blocked = !action.admits(old);
      expected.writes = !event.spurious && action.writesOver(old);
      if (expected.writes) {
        expected.value = applyUpdate(action.update, old, action.operand, action.size);
      }
    }
    const bool fails = event.reads() && action.update != Update::None && !expected.writes;
    const bool isRight = event.blocked == expected.blocked && event.writes == expected.writes &&
                         (!event.writes || event.value == expected.value) &&
                         event.order == (fails ? action.failure : action.order);
    return isRight ? nullptr : "its effect does not follow from its action and its source";
  }

  const char* checkCoherenceOrder(const Event& event) {
    if (!event.accesses()) return nullptr;
    const Graph::Location& location = graph_.location(event.action.location);
    Accesses& accesses = accesses_[event.action.location];
    if ((location.accessors >> indexOf(event.thread) % 64 & 1) == 0) {
      return "its thread is missing from its location's accessors";
    }
    if (event.reads()) accesses.reads.push_back(graph_.stampOf(event));
    if (!event.writes) return nullptr;
    accesses.writes++;
    if (event.position == 0 || event.position > location.writes.size() ||
        location.writes[event.position - 1] != graph_.stampOf(event)) {
      return "it is not at its position in coherence order";
    }
    const bool isAtomic = !event.reads() || graph_.positionOf(event.source) + 1 == event.position;
    return isAtomic ? nullptr : "it does not directly follow its source in coherence order";
  }

  [[nodiscard]] Clock clockOf(const std::vector<Clock>& clocks, Stamp stamp) const {
    return stamp == kInitial ? Clock(graph_.width()) : clocks[indexOf(stamp)];
  }

  // Adds what happens before each release whose release sequence holds the write.
  void acquire(Clock& clock, Stamp write) const {
    for (; write != kInitial; write = graph_[write].source) {
      const Event& event = graph_[write];
      if (graph_.isRelease(event)) join(clock, happensBefore_[indexOf(write)]);
      for (Step step = 0; step < event.step && event.order != Order::Plain; step++) {
        const Stamp earlier = threads_[indexOf(event.thread)][step];
        if (graph_[earlier].action.kind == Kind::Fence && releases(graph_[earlier].order)) {
          join(clock, happensBefore_[indexOf(earlier)]);
        }
      }
    }
  }

  [[nodiscard]] Clock computeHappensBefore(const Event& event) const {
    const Action& action = event.action;
    if (action.kind == Kind::Spawn && action.expected != 0) {
      // A symmetric thread starts with what its predecessor started with.
      return clockOf(happensBefore_, spawns_[static_cast<std::size_t>(action.expected - 1)]);
    }
    Clock clock = clockOf(happensBefore_, previousOf(event));
    clock[indexOf(event.thread)] = event.step + 1;
    if (action.kind == Kind::Join) join(clock, happensBefore_[indexOf(event.source)]);
    if (event.reads() && graph_.isAcquire(event)) acquire(clock, event.source);
    if (action.kind != Kind::Fence || !acquires(event.order)) return clock;
    for (Step step = 0; step < event.step; step++) {
      const Event& earlier = graph_[threads_[indexOf(event.thread)][step]];
      if (earlier.reads() && earlier.order != Order::Plain) acquire(clock, earlier.source);
    }
    return clock;
  }

  // The symmetric predecessor's event at the same step, if the two threads have so far only read,
  // from the same writes, and now do the same kind of thing to the same location.
  [[nodiscard]] Stamp findLeader(const Event& event) const {
    const Stamp spawn = spawns_[indexOf(event.thread)];
    if (spawn == kInitial || graph_[spawn].action.expected == 0) return kInitial;
    const auto& others = threads_[static_cast<std::size_t>(graph_[spawn].action.expected - 1)];
    if (event.step >= others.size()) return kInitial;
    for (Step step = 0; step <= event.step; step++) {
      const Event& own = graph_[threads_[indexOf(event.thread)][step]];
      const Event& other = graph_[others[step]];
      const bool isAlike = isAccessOrFence(own.action.kind) &&
                           own.action.kind == other.action.kind &&
                           own.action.location == other.action.location;
      const bool isSameRead = !own.writes && !other.writes && own.source == other.source &&
                              own.spurious == other.spurious;
      if (!isAlike || (step < event.step && !isSameRead)) return kInitial;
    }
    return others[event.step];
  }

  const char* checkViews(const Event& event) {
    const Stamp stamp = graph_.stampOf(event);
    const Stamp leader = findLeader(event);
    if (leader != kInitial && leader > stamp) return "it is stamped before its symmetric leader";
    Clock causal = clockOf(causalPrefixes_, previousOf(event));
    causal[indexOf(event.thread)] = event.step + 1;
    join(causal, clockOf(causalPrefixes_, event.source));
    join(causal, clockOf(causalPrefixes_, leader));
    causalPrefixes_.push_back(causal);
    happensBefore_.push_back(computeHappensBefore(event));

    const auto isCached = [](const Clock& clock, ConstView view) {
      return std::equal(clock.begin(), clock.end(), view);
    };
    if (!isCached(causal, graph_.causalPrefix(stamp))) return "its cached causal prefix is wrong";
    if (!isCached(happensBefore_.back(), graph_.happensBefore(stamp))) {
      return "its cached happens-before view is wrong";
    }
    return event.reads() ? checkPrecedingReads(event, causal) : nullptr;
  }

  const char* checkPrecedingReads(const Event& event, const Clock& causal) {
    const std::vector<Stamp>& reads = accesses_[event.action.location].reads;
    const auto own = std::ranges::find(reads, graph_.stampOf(event));
    const auto precedes = [&](Stamp read) { return views::holds(causal.data(), graph_[read]); };
    const bool isRight = event.precedingReads <= own - reads.begin() &&
                         std::all_of(own - event.precedingReads, own, precedes);
    return isRight ? nullptr : "it counts a read that is not in its causal prefix";
  }

  const char* checkLists() {
    for (std::uint32_t index = 0; index < graph_.width(); index++) {
      const auto thread = static_cast<ThreadId>(index);
      if (!std::ranges::equal(graph_.eventsOf(thread), threads_[index]) ||
          graph_.before(thread, 0) != spawns_[index]) {
        return "a thread's list of events is wrong";
      }
    }
    if (graph_.usedLocations().size() != accesses_.size()) return "the list of locations is wrong";
    for (const auto& [id, accesses] : accesses_) {
      if (std::ranges::count(graph_.usedLocations(), id) != 1) return "a location is not listed";
      if (!std::ranges::equal(graph_.location(id).reads, accesses.reads) ||
          graph_.location(id).writes.size() != accesses.writes) {
        return "a location's list of accesses is wrong";
      }
    }
    return nullptr;
  }

  const Graph& graph_;
  std::vector<std::vector<Stamp>> threads_;
  std::vector<Stamp> spawns_;
  std::map<LocationId, Accesses> accesses_;
  std::vector<Clock> causalPrefixes_;
  std::vector<Clock> happensBefore_;
};

}  // namespace

std::string Graph::audit() const { return Audit(*this).run(); }

}  // namespace heddle
