#include "models/rc11.hpp"

namespace heddle {
namespace {

bool isSeqCst(const Event& event) { return event.order == Order::SeqCst; }
bool isSeqCstFence(const Event& event) {
  return isSeqCst(event) && event.action.kind == Kind::Fence;
}

}  // namespace

bool PscCheck::allows(const Graph& graph, bool hasFences) {
  rows_.reset(std::size_t{graph.size()} * kRowsPerEvent, graph.width());
  runStart_.resize(graph.size());
  for (const LocationId location : graph.usedLocations()) followCoherence(graph, location);
  // Sum first: the steps below add predecessors that a fence does not inherit.
  if (hasFences) {
    for (const Event& event : graph.events()) sumForFences(graph, event);
  }
  for (const Event& event : graph.events()) {
    const Stamp previous = graph.before(event.thread, event.step);
    const bool continuesRun = event.accesses() && event.step > 0 &&
                              graph[previous].action.location == event.action.location;
    runStart_[indexOf(graph.stampOf(event))] =
        continuesRun ? runStart_[indexOf(previous)] : event.step;
    if (isSeqCstFence(event)) {
      orderFence(graph, event);
    } else if (isSeqCst(event)) {
      orderAccess(graph, event);
    }
  }
  return canBeSorted(graph);
}

void PscCheck::precede(const Graph& graph, Stamp access, Stamp write) {
  const Event& event = graph[access];
  if (isSeqCst(event)) views::raise(row(write, kEventsBefore), event.thread, event.step + 1);
  views::join(row(write, kFencesBefore), graph.happensBefore(access), graph.width());
}

// mo and rb, into each write.
void PscCheck::followCoherence(const Graph& graph, LocationId location) {
  const Graph::Location& record = graph.location(location);
  for (const Stamp read : record.reads) {
    const std::uint32_t position = graph.positionOf(graph[read].source);
    if (!graph[read].writes && position < record.writes.size()) {
      precede(graph, read, record.writes[position]);
    }
  }
  static_assert(kFencesBefore == kEventsBefore + 1);
  for (std::uint32_t index = 1; index < record.writes.size(); index++) {
    const Stamp earlier = record.writes[index - 1];
    const Stamp later = record.writes[index];
    views::join(row(later, kEventsBefore), row(earlier, kEventsBefore), 2 * graph.width());
    precede(graph, earlier, later);
  }
}

void PscCheck::sumForFences(const Graph& graph, const Event& event) {
  const std::uint32_t width = graph.width();
  const Stamp stamp = graph.stampOf(event);
  static_assert(kFencesBeforeFence == kEventsBeforeFence + 1);
  if (event.step > 0) {
    views::copy(row(stamp, kEventsBeforeFence),
                row(graph.before(event.thread, event.step), kEventsBeforeFence), 2 * width);
  }
  if (event.writes) {
    views::join(row(stamp, kEventsBeforeFence), row(stamp, kEventsBefore), 2 * width);
  } else if (event.reads() && event.source != kInitial) {
    views::join(row(stamp, kFencesBeforeFence), row(event.source, kFencesBefore), width);
    views::join(row(stamp, kFencesBeforeFence), graph.happensBefore(event.source), width);
  }
}

void PscCheck::orderAccess(const Graph& graph, const Event& access) {
  const Stamp stamp = graph.stampOf(access);
  const View events = row(stamp, kEventsBefore);
  views::raise(events, access.thread, access.step);
  views::join(row(stamp, kFencesBefore),
              graph.happensBefore(graph.before(access.thread, access.step)), graph.width());

  // sb≠loc ; hb ; sb≠loc. Whatever precedes a thread's last run has a later event elsewhere.
  const ConstView seen =
      graph.happensBefore(graph.before(access.thread, runStart_[indexOf(stamp)]));
  for (std::uint32_t lane = 0; lane < graph.width(); lane++) {
    if (seen[lane] == 0) continue;
    const auto thread = static_cast<ThreadId>(lane);
    views::raise(events, thread, runStart_[indexOf(graph.before(thread, seen[lane]))]);
  }
  // Into a write, hb=loc is part of mo and rb.
  if (!access.writes) orderAfterSameLocation(graph, access);
}

void PscCheck::orderAfterSameLocation(const Graph& graph, const Event& load) {
  const Stamp stamp = graph.stampOf(load);
  const LocationId location = load.action.location;
  // The thread's previous seq_cst access to this location is already ordered after all that it saw.
  Stamp previous = kInitial;
  for (Step step = load.step; previous == kInitial && step-- > 0;) {
    const Event& earlier = graph.at(load.thread, step);
    if (isSeqCst(earlier) && earlier.action.location == location) previous = graph.stampOf(earlier);
  }
  const ConstView covered = graph.happensBefore(previous);
  const ConstView seen = graph.happensBefore(stamp);
  for (std::uint32_t lane = 0; lane < graph.width(); lane++) {
    if (lane == indexOf(load.thread)) continue;
    for (Step step = seen[lane]; step-- > covered[lane];) {
      const Event& other = graph.at(static_cast<ThreadId>(lane), step);
      if (other.action.location != location) continue;
      precede(graph, graph.stampOf(other), stamp);
      if (isSeqCst(other)) break;
    }
  }
}

void PscCheck::orderFence(const Graph& graph, const Event& fence) {
  const Stamp stamp = graph.stampOf(fence);
  const ConstView seen = graph.happensBefore(stamp);
  const View events = row(stamp, kEventsBefore);
  for (std::uint32_t lane = 0; lane < graph.width(); lane++) {
    if (seen[lane] == 0) continue;
    const auto thread = static_cast<ThreadId>(lane);
    const Stamp last = graph.before(thread, seen[lane]);
    views::join(events, row(last, kEventsBeforeFence), 2 * graph.width());
    // Strictly, a write that only synchronises with a fence need not precede this one. But all that
    // precedes the write does, so counting it makes no new cycle.
    views::raise(events, thread, last != stamp ? seen[lane] : seen[lane] - 1);
  }
}

bool PscCheck::canBeSorted(const Graph& graph) {
  const std::uint32_t width = graph.width();
  // Where each thread's first unsorted seq_cst event and first unsorted seq_cst fence are.
  done_.reset(2, width);
  const View nextEvent = done_[0];
  const View nextFence = done_[1];
  const auto skip = [&](std::uint32_t lane) {
    const Stack<Stamp>& events = graph.eventsOf(static_cast<ThreadId>(lane));
    Step& event = nextEvent[lane];
    while (event < events.size() && !isSeqCst(graph[events[event]])) event++;
    Step& fence = nextFence[lane];
    if (fence < event) fence = event;
    while (fence < events.size() && !isSeqCstFence(graph[events[fence]])) fence++;
  };
  for (std::uint32_t lane = 0; lane < width; lane++) skip(lane);

  for (;;) {
    bool moved = false;
    bool finished = true;
    for (std::uint32_t lane = 0; lane < width; lane++) {
      const Stack<Stamp>& events = graph.eventsOf(static_cast<ThreadId>(lane));
      while (nextEvent[lane] < events.size() &&
             views::within(row(events[nextEvent[lane]], kEventsBefore), nextEvent, 2 * width)) {
        nextEvent[lane]++;
        skip(lane);
        moved = true;
      }
      finished = finished && nextEvent[lane] == events.size();
    }
    if (finished || !moved) return finished;
  }
}

}  // namespace heddle
