// The events of one execution, with their reads-from and coherence edges.
#pragma once

#include <string>
#include <vector>

#include "base/check.hpp"
#include "base/stack.hpp"
#include "graph/event.hpp"
#include "graph/view.hpp"

namespace heddle {

// Invariants, which audit() rechecks:
// - Stamp order extends program order, reads-from, spawn and join. So a graph can be replayed from
//   the front, and taken apart from the back.
// - In an execution, an update directly follows its source in coherence order.
//
// Symmetry reduction (Spore: Kokologiannakis, Marmanis and Vafeiadis, PLDI 2024).
// - Condition: a spawn names an older thread as the new one's symmetric predecessor. The program
//   thereby promises that the two could change places in any execution.
// - Rule: while the two have done the same, the predecessor's event leads. It is in the causal
//   prefix of the other thread's event, and not after that event in coherence order.
// - It is sound because an execution that breaks the rule has a mirror image, with the two threads
//   swapped, that keeps it.
// - It breaks if the program tells the two threads apart, or if program order, reads-from and
//   coherence order form a cycle, since then neither image may keep the rule. The caller must watch
//   for both, and search again without symmetry; see hasCoherenceCycle.
class Graph {
 public:
  struct Location {
    Value initial = 0;
    Stack<Stamp> writes;          // in coherence order, without the initial write
    Stack<Stamp> reads;           // in stamp order
    std::uint64_t accessors = 0;  // bit t % 64 is set if thread t accesses it; others may be too
  };

  // Threads below `roots` exist from the start. With `alwaysSynchronises`, every atomic access
  // releases and acquires, whatever its order.
  Graph(std::uint32_t roots, bool alwaysSynchronises);

  [[nodiscard]] std::uint32_t size() const { return events_.size(); }
  [[nodiscard]] const Stack<Event>& events() const { return events_; }
  const Event& operator[](Stamp stamp) const {
    HEDDLE_DCHECK(indexOf(stamp) < size());
    return events_[indexOf(stamp)];
  }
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
  // The thread's symmetric predecessor, if the two have done the same before this step. Otherwise
  // kNoThread.
  [[nodiscard]] ThreadId symmetricPredecessor(ThreadId thread, Step step) const {
    const Stamp spawn = threads_[indexOf(thread)].spawn;
    if (!hasSymmetry_ || spawn == kInitial || (step > 0 && !at(thread, step - 1).mirrors))
      return kNoThread;
    return static_cast<ThreadId>((*this)[spawn].action.expected - 1);  // 0 wraps to kNoThread
  }
  // The symmetric predecessor's event that leads this step, or kInitial.
  [[nodiscard]] Stamp leaderOf(ThreadId thread, Step step, const Action& action) const {
    const ThreadId predecessor = symmetricPredecessor(thread, step);
    if (predecessor == kNoThread || !isAccessOrFence(action.kind) ||
        step >= eventsOf(predecessor).size())
      return kInitial;
    const Action& leading = at(predecessor, step).action;
    const bool isAlike = leading.kind == action.kind && leading.location == action.location;
    return isAlike ? eventsOf(predecessor)[step] : kInitial;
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

  // Both views include the event itself, and are empty for kInitial. Appending an event
  // invalidates them.
  [[nodiscard]] ConstView happensBefore(Stamp stamp) const { return row(stamp, kHappensBefore); }
  // Everything before the event in program order plus reads-from.
  [[nodiscard]] ConstView causalPrefix(Stamp stamp) const { return row(stamp, kCausalPrefix); }

  [[nodiscard]] bool isAcquire(const Event& event) const {
    return acquires(event.order) || isPromoted(event);
  }
  [[nodiscard]] bool isRelease(const Event& event) const {
    return releases(event.order) || isPromoted(event);
  }

  // The thread must exist, and be neither blocked nor ended. An access needs a declared location,
  // and a source that is kInitial or a write to that location.
  Event& append(ThreadId thread, const Action& action, Outcome outcome);
  void removeLast();

  // Becomes the events of `other` that are stamped before `cut` or held by `keep`, which must be
  // a causal prefix, or a read would lose its source.
  void assignPart(const Graph& other, Stamp cut, ConstView keep);
  // The new stamp of an event that the last assignPart kept.
  [[nodiscard]] Stamp renamed(Stamp old) const {
    return old == kInitial ? old : renaming_[indexOf(old)];
  }

  // Rechecks the invariants of an execution, and all that the graph caches, from the events and
  // the coherence order alone. Returns the first fault in words, or nothing. It is slow.
  [[nodiscard]] std::string audit() const;

 private:
  struct Thread {
    Stack<Stamp> events;
    Stamp spawn = kInitial;
  };

  // The views that each event has. kReleased is what happens before a read that acquires it.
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
  void orderAfterPredecessor(Event& event, Stamp stamp);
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
