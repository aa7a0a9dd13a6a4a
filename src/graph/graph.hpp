// The events of one execution, with their reads-from and coherence edges.
#pragma once

#include <vector>

#include "base/stack.hpp"
#include "graph/event.hpp"
#include "graph/view.hpp"

namespace heddle {

// Invariant: stamp order extends program order, reads-from, spawn and join. So a graph can be
// replayed from the front and unbuilt from the back. An update directly follows its source in
// coherence order.
//
// A thread may have an older symmetric thread, with which it could change places in any execution.
// Of such mirror images one is enough (Spore: Kokologiannakis, Marmanis, Vafeiadis, PLDI 2024).
// While the two have done the same, the symmetric thread's event leads: it is in the past of the
// thread's own, and not after it in coherence. That loses nothing unless hasCoherenceCycle holds
// for some graph.
class Graph {
 public:
  struct Location {
    Value initial = 0;
    Stack<Stamp> writes;          // in coherence order, without the initial write
    Stack<Stamp> reads;           // in stamp order
    std::uint64_t accessors = 0;  // has at least the bit of each thread that accesses it, modulo 64
  };

  // Threads below `roots` exist from the start. With `alwaysSynchronises`, every atomic access
  // releases and acquires, whatever its order.
  Graph(std::uint32_t roots, bool alwaysSynchronises);

  [[nodiscard]] std::uint32_t size() const { return events_.size(); }
  [[nodiscard]] const Stack<Event>& events() const { return events_; }
  const Event& operator[](Stamp stamp) const { return events_[indexOf(stamp)]; }
  [[nodiscard]] Event& last() { return events_.back(); }
  [[nodiscard]] const Event& last() const { return events_.back(); }
  [[nodiscard]] Stamp stampOf(const Event& event) const {
    return static_cast<Stamp>(&event - events_.begin());
  }

  // An upper bound on thread ids, and the number of lanes in a view.
  [[nodiscard]] std::uint32_t width() const { return width_; }
  [[nodiscard]] std::uint32_t roots() const { return roots_; }
  [[nodiscard]] const Stack<Stamp>& eventsOf(ThreadId thread) const {
    return threads_[indexOf(thread)].events;
  }
  [[nodiscard]] const Event& at(ThreadId thread, Step step) const {
    return (*this)[eventsOf(thread)[step]];
  }
  // The event before `step` of a thread: its own, else its spawn, else kInitial.
  [[nodiscard]] Stamp before(ThreadId thread, Step step) const {
    const Thread& record = threads_[indexOf(thread)];
    return step > 0 ? record.events[step - 1] : record.spawn;
  }
  [[nodiscard]] Stamp latest(ThreadId thread) const {
    return before(thread, eventsOf(thread).size());
  }

  [[nodiscard]] bool hasSymmetry() const { return hasSymmetry_; }
  // The symmetric thread that has to make this step first, or kNoThread.
  [[nodiscard]] ThreadId symmetricAt(ThreadId thread, Step step) const {
    const Stamp spawn = threads_[indexOf(thread)].spawn;
    if (!hasSymmetry_ || spawn == kInitial || (step > 0 && !at(thread, step - 1).mirrors))
      return kNoThread;
    return static_cast<ThreadId>((*this)[spawn].action.expected - 1);  // 0 wraps to kNoThread
  }
  // The symmetric thread's event that leads this step, or kInitial.
  [[nodiscard]] Stamp leaderOf(ThreadId thread, Step step, const Action& action) const {
    const ThreadId sibling = symmetricAt(thread, step);
    if (sibling == kNoThread || action.kind > Kind::Fence || step >= eventsOf(sibling).size())
      return kInitial;
    const Action& leading = at(sibling, step).action;
    const bool isAlike = leading.kind == action.kind && leading.location == action.location;
    return isAlike ? eventsOf(sibling)[step] : kInitial;
  }

  // Makes a location known. The value is ignored once the graph has an access of it.
  void declare(LocationId location, Value initial);
  [[nodiscard]] const Location& location(LocationId id) const { return locations_[indexOf(id)]; }
  [[nodiscard]] std::size_t locationLimit() const { return locations_.size(); }
  [[nodiscard]] const Stack<LocationId>& usedLocations() const { return used_; }
  [[nodiscard]] Stamp writeAt(LocationId id, std::uint32_t position) const {
    return position == 0 ? kInitial : location(id).writes[position - 1];
  }
  [[nodiscard]] Stamp lastWrite(LocationId id) const {
    return writeAt(id, location(id).writes.size());
  }
  [[nodiscard]] std::uint32_t positionOf(Stamp write) const {
    return write == kInitial ? 0 : (*this)[write].position;
  }
  [[nodiscard]] Value valueOf(LocationId id, Stamp write) const {
    return write == kInitial ? location(id).initial : (*this)[write].value;
  }
  [[nodiscard]] Value valueRead(const Event& read) const {
    return valueOf(read.action.location, read.source);
  }

  // Both include the event itself, and are empty for kInitial. They move when the graph grows.
  [[nodiscard]] ConstView happensBefore(Stamp stamp) const { return row(stamp, kHappensBefore); }
  // The past: everything before the event in program order plus reads-from.
  [[nodiscard]] ConstView causalPrefix(Stamp stamp) const { return row(stamp, kCausalPrefix); }

  [[nodiscard]] bool isAcquire(const Event& event) const {
    return acquires(event.order) || isPromoted(event);
  }
  [[nodiscard]] bool isRelease(const Event& event) const {
    return releases(event.order) || isPromoted(event);
  }

  Event& append(ThreadId thread, const Action& action, Outcome outcome);
  void removeLast();

  // Becomes the events of `other` that are stamped before `cut` or held by `keep`, which must be
  // closed under the past.
  void assignPart(const Graph& other, Stamp cut, ConstView keep);
  // What the last assignPart renamed a kept event of `other` to.
  [[nodiscard]] Stamp renamed(Stamp old) const {
    return old == kInitial ? old : renaming_[indexOf(old)];
  }

 private:
  struct Thread {
    Stack<Stamp> events;
    Stamp spawn = kInitial;
  };

  // kReleased is what an acquiring read of a write comes to know.
  enum Row : std::uint8_t { kHappensBefore, kCausalPrefix, kReleased, kRowsPerEvent };

  // kInitial wraps round to the first rows, which stay empty.
  [[nodiscard]] std::size_t offsetOf(Stamp stamp, Row which) const {
    return (std::size_t{indexOf(stamp) + 1U} * kRowsPerEvent + which) * width_;
  }
  [[nodiscard]] ConstView row(Stamp stamp, Row which) const {
    return lanes_.begin() + offsetOf(stamp, which);
  }
  View row(Stamp stamp, Row which) { return lanes_.begin() + offsetOf(stamp, which); }
  [[nodiscard]] bool isPromoted(const Event& event) const {
    return alwaysSynchronises_ && event.accesses() && event.order != Order::Plain;
  }

  void widen(std::uint32_t threads);
  void resizeLanes() { lanes_.resize((size() + 1) * kRowsPerEvent * width_); }
  void computeViews(Event& event, Stamp stamp, Stamp previous);
  void followSymmetric(Event& event, Stamp stamp);
  void acquireEarlierReads(const Event& fence, View view) const;
  void linkAccess(Event& event, Stamp stamp, Stamp after);
  void clear();

  Stack<Event> events_;
  Stack<Step> lanes_;
  std::vector<Thread> threads_;
  std::vector<Location> locations_;
  Stack<LocationId> used_;  // in order of first access
  Stack<Stamp> renaming_;
  std::uint32_t width_ = 0;
  std::uint32_t roots_;
  bool alwaysSynchronises_;
  bool hasSymmetry_ = false;
};

}  // namespace heddle
