#include "graph/graph.hpp"

#include <algorithm>
#include <cstring>

namespace heddle {
namespace {

[[maybe_unused]] bool canTakeStep(const Graph& graph, ThreadId thread) {
  if (indexOf(thread) >= graph.width()) return false;
  const Stamp latest = graph.latest(thread);
  if (latest == kInitial) return indexOf(thread) < graph.roots();
  return !graph[latest].blocked && graph[latest].action.kind != Kind::End;
}

[[maybe_unused]] bool isPossible(const Graph& graph, const Action& action, Outcome outcome) {
  if (action.kind == Kind::Choice) return outcome.choice < action.operand;
  if (action.kind == Kind::Join) return outcome.source == graph.latest(action.otherThread());
  if (!isAccess(action.kind)) return true;
  if (indexOf(action.location) >= graph.locationLimit()) return false;
  return outcome.source == kInitial ||
         (graph[outcome.source].writes && graph[outcome.source].action.location == action.location);
}

}  // namespace

Graph::Graph(std::uint32_t roots, bool alwaysSynchronises)
    : roots_(roots), alwaysSynchronises_(alwaysSynchronises) {
  widen(std::max(roots, 1U));
}

void Graph::widen(std::uint32_t threads) {
  resizeLanes();  // drops the rows that removed events left behind
  const std::uint32_t oldWidth = width_;
  const Stack<Step> old = lanes_;
  threads = std::max(threads, oldWidth + oldWidth / 8);  // each widening copies every row
  width_ = (threads + kLanesPerBlock - 1) / kLanesPerBlock * kLanesPerBlock;
  threads_.resize(width_);
  resizeLanes();
  std::fill(lanes_.begin(), lanes_.end(), 0);
  for (std::size_t index = 0; index * oldWidth < old.size(); index++) {
    views::copy(&lanes_[index * width_], &old[index * oldWidth], oldWidth);
  }
}

void Graph::declare(LocationId id, Value initial) {
  if (indexOf(id) >= locations_.size()) locations_.resize(indexOf(id) + 1);
  Location& record = locations_[indexOf(id)];
  if (record.reads.empty() && record.writes.empty()) record.initial = initial;
}

Event& Graph::append(ThreadId thread, const Action& action, Outcome outcome) {
  HEDDLE_DCHECK(canTakeStep(*this, thread));
  HEDDLE_DCHECK(isPossible(*this, action, outcome));
  if (action.kind == Kind::Spawn && indexOf(action.otherThread()) >= width_) {
    widen(indexOf(action.otherThread()) + 1);
  }
  const Stamp stamp{size()};
  const Stamp previous = latest(thread);
  Stack<Stamp>& own = threads_[indexOf(thread)].events;
  Event& event = events_.push();
  event = Event{.action = action, .step = own.size(), .thread = thread, .order = action.order};
  if (!own.empty()) event.releaseFence = (*this)[previous].releaseFence;
  own.push(stamp);
  resizeLanes();

  switch (action.kind) {
    case Kind::Read: {
      const Value old = valueOf(action.location, outcome.source);
      event.source = outcome.source;
      event.spurious = outcome.spurious;
      event.blocked = !action.admits(old);
      event.writes = !outcome.spurious && action.writesOver(old);
      if (event.writes) {
        event.value = applyUpdate(action.update, old, action.operand, action.size);
      } else if (action.update != Update::None) {
        event.order = action.failure;
      }
      break;
    }
    case Kind::Store:
      event.writes = true;
      event.value = action.operand;
      break;
    case Kind::Fence:
      if (releases(event.order)) event.releaseFence = event.step + 1;
      break;
    case Kind::Choice:
      event.value = outcome.choice;
      event.maximal = outcome.choice == 0;
      break;
    case Kind::Spawn:
      threads_[indexOf(action.otherThread())].spawn = stamp;
      hasSymmetry_ = hasSymmetry_ || action.expected != 0;
      break;
    case Kind::Join:
      event.source = outcome.source;
      break;
    case Kind::End:
      break;
  }
  computeViews(event, stamp, previous);
  if (hasSymmetry_) orderAfterPredecessor(event, stamp);
  if (event.accesses()) linkAccess(event, stamp, outcome.source);
  return event;
}

// Release sequences are C++20's: only updates continue one.
void Graph::computeViews(Event& event, Stamp stamp, Stamp previous) {
  const View ordered = row(stamp, kHappensBefore);
  const View causal = row(stamp, kCausalPrefix);
  static_assert(kCausalPrefix == kHappensBefore + 1);
  views::copy(ordered, row(previous, kHappensBefore), 2 * width_);
  ordered[indexOf(event.thread)] = causal[indexOf(event.thread)] = event.step + 1;

  if (event.source != kInitial) {
    views::join(causal, row(event.source, kCausalPrefix), width_);
    if (event.action.kind == Kind::Join) {
      views::join(ordered, row(event.source, kHappensBefore), width_);
    } else if (isAcquire(event)) {
      views::join(ordered, row(event.source, kReleased), width_);
    }
  } else if (event.action.kind == Kind::Fence && acquires(event.order)) {
    acquireEarlierReads(event, ordered);
  }

  if (!event.writes) return;
  Stamp head = kInitial;
  if (isRelease(event)) {
    head = stamp;
  } else if (event.releaseFence != 0 && event.order != Order::Plain) {
    head = eventsOf(event.thread)[event.releaseFence - 1];
  }
  const View released = row(stamp, kReleased);
  views::copy(released, row(head, kHappensBefore), width_);
  if (event.reads()) views::join(released, row(event.source, kReleased), width_);
}

void Graph::orderAfterPredecessor(Event& event, Stamp stamp) {
  const Action& action = event.action;
  if (action.kind == Kind::Spawn && action.expected != 0) {
    // Symmetric threads must race with the same accesses. So what the parent did between the two
    // spawns happens before neither thread.
    const Stamp first = before(static_cast<ThreadId>(action.expected - 1), 0);
    views::copy(row(stamp, kHappensBefore), row(first, kHappensBefore), width_);
  }
  const Stamp leader = leaderOf(event.thread, event.step, action);
  if (leader == kInitial) return;
  views::join(row(stamp, kCausalPrefix), row(leader, kCausalPrefix), width_);
  const Event& other = (*this)[leader];
  event.mirrors = !event.writes && !other.writes && !event.blocked && !other.blocked &&
                  event.source == other.source && event.spurious == other.spurious;
}

void Graph::acquireEarlierReads(const Event& fence, View view) const {
  for (Step step = fence.step; step-- > 0;) {
    const Event& earlier = at(fence.thread, step);
    if (earlier.action.kind == Kind::Fence && acquires(earlier.order)) return;
    if (earlier.reads() && earlier.order != Order::Plain) {
      views::join(view, row(earlier.source, kReleased), width_);
    }
  }
}

void Graph::linkAccess(Event& event, Stamp stamp, Stamp after) {
  Location& record = locations_[indexOf(event.action.location)];
  if (record.reads.empty() && record.writes.empty()) {
    used_.push(event.action.location);
    record.accessors = 0;
  }
  record.accessors |= std::uint64_t{1} << indexOf(event.thread) % 64;
  const std::uint32_t position = positionOf(after);
  event.maximal = position == record.writes.size() && !event.spurious;
  if (event.reads()) {
    std::uint32_t first = record.reads.size();
    while (first > 0 && views::holds(causalPrefix(stamp), (*this)[record.reads[first - 1]])) {
      first -= 1 + (*this)[record.reads[first - 1]].precedingReads;
    }
    event.precedingReads = record.reads.size() - first;
    record.reads.push(stamp);
  }
  if (event.writes) {
    record.writes.push();
    for (std::uint32_t index = record.writes.size() - 1; index > position; index--) {
      record.writes[index] = record.writes[index - 1];
      events_[indexOf(record.writes[index])].position++;
    }
    record.writes[position] = stamp;
    event.position = position + 1;
  }
}

void Graph::removeLast() {
  HEDDLE_DCHECK(size() > 0);
  const Event& event = events_.back();
  threads_[indexOf(event.thread)].events.pop();
  if (event.accesses()) {
    Location& record = locations_[indexOf(event.action.location)];
    if (event.reads()) record.reads.pop();
    if (event.writes) {
      for (std::uint32_t index = event.position; index < record.writes.size(); index++) {
        record.writes[index - 1] = record.writes[index];
        events_[indexOf(record.writes[index])].position--;
      }
      record.writes.pop();
    }
    if (record.reads.empty() && record.writes.empty()) used_.pop();
  } else if (event.action.kind == Kind::Spawn) {
    threads_[indexOf(event.action.otherThread())].spawn = kInitial;
  }
  events_.pop();
}

void Graph::clear() {
  for (const LocationId id : used_) {
    locations_[indexOf(id)].reads.clear();
    locations_[indexOf(id)].writes.clear();
  }
  used_.clear();
  for (Thread& thread : threads_) {
    thread.events.clear();
    thread.spawn = kInitial;
  }
  events_.clear();
}

void Graph::assignPart(const Graph& other, Stamp cut, ConstView keep) {
  HEDDLE_DCHECK(&other != this && indexOf(cut) <= other.size());
  clear();
  width_ = other.width_;
  hasSymmetry_ = other.hasSymmetry_;
  if (threads_.size() < width_) threads_.resize(width_);
  if (locations_.size() < other.locations_.size()) locations_.resize(other.locations_.size());

  // Views count steps, not stamps, so they carry over as they are.
  const std::uint32_t prefix = indexOf(cut);
  events_.resize(other.size());
  resizeLanes();
  std::memcpy(events_.begin(), other.events_.begin(), prefix * sizeof(Event));
  std::memcpy(lanes_.begin(), other.lanes_.begin(), offsetOf(cut, kHappensBefore) * sizeof(Step));
  renaming_.resize(other.size());

  std::uint32_t count = 0;
  for (std::uint32_t index = 0; index < other.size(); index++) {
    const Stamp stamp{count};
    Event& event = events_[count];
    if (index >= prefix) {
      if (!views::holds(keep, other.events_[index])) {
        renaming_[index] = kInitial;
        continue;
      }
      event = other.events_[index];
      HEDDLE_DCHECK(event.source == kInitial || renamed(event.source) != kInitial);
      event.source = renamed(event.source);
      views::copy(row(stamp, kHappensBefore), other.row(Stamp{index}, kHappensBefore),
                  kRowsPerEvent * width_);
    }
    renaming_[index] = stamp;
    count++;
    threads_[indexOf(event.thread)].events.push(stamp);
    if (event.reads()) locations_[indexOf(event.action.location)].reads.push(stamp);
    if (event.action.kind == Kind::Spawn)
      threads_[indexOf(event.action.otherThread())].spawn = stamp;
  }
  events_.resize(count);

  // No kept event is ever removed again, so the order of `used_` no longer matters for them.
  for (const LocationId id : other.used_) {
    Location& record = locations_[indexOf(id)];
    record.initial = other.location(id).initial;
    record.accessors = other.location(id).accessors;
    for (const Stamp old : other.location(id).writes) {
      const Stamp stamp = renamed(old);
      if (stamp == kInitial) continue;
      record.writes.push(stamp);
      events_[indexOf(stamp)].position = record.writes.size();
    }
    if (!record.reads.empty() || !record.writes.empty()) used_.push(id);
  }
}

}  // namespace heddle
