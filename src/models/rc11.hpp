// RC11's condition on seq_cst events (Lahav, Vafeiadis, Kang, Hur, Dreyer, PLDI 2017):
//
//   scb = sb | sb≠loc ; hb ; sb≠loc | hb=loc | mo | rb
//   psc = ([SC] | [Fsc] ; hb?) ; scb ; ([SC] | hb? ; [Fsc])
//       | [Fsc] ; (hb | hb ; eco ; hb) ; [Fsc]
//
// psc must have no cycle. A spawn counts as sb-before the events of its child.
#pragma once

#include "graph/graph.hpp"

namespace heddle {

// One thread's seq_cst events are ordered by psc, so an event's predecessors fit in two views:
// one whose seq_cst events all precede it, and one of which only the seq_cst fences do. With those
// the check is a topological sort in time linear in the graph.
class PscCheck {
 public:
  [[nodiscard]] bool allows(const Graph& graph, bool hasFences);

 private:
  enum Row : std::uint8_t {
    kEventsBefore,
    kFencesBefore,
    // What those two views of a fence gain if this event happens before it. Each includes the
    // views of the earlier events of its thread.
    kEventsBeforeFence,
    kFencesBeforeFence,
    kRowsPerEvent,
  };
  View row(Stamp stamp, Row which) { return rows_[indexOf(stamp) * kRowsPerEvent + which]; }

  void followCoherence(const Graph& graph, LocationId location);
  void precede(const Graph& graph, Stamp access, Stamp write);
  void sumForFences(const Graph& graph, const Event& event);
  void orderAccess(const Graph& graph, const Event& access);
  void orderAfterSameLocation(const Graph& graph, const Event& load);
  void orderFence(const Graph& graph, const Event& fence);
  bool canBeSorted(const Graph& graph);

  ViewTable rows_;
  ViewTable done_;
  Stack<Step> runStart_;  // where the event's run of accesses to one location began
};

}  // namespace heddle
