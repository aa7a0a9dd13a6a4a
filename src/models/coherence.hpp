// Coherence, which all the memory models share.
#pragma once

#include "graph/graph.hpp"

namespace heddle {

// The coherence position of the latest write to `location` that `view` holds or has read. A new
// access with that view may not read from, or be placed, before it.
[[nodiscard]] std::uint32_t coherenceFloor(const Graph& graph, LocationId location, ConstView view);

// A single memory that accepts each location's writes in coherence order, and keeps each value
// until all the loads that read it have run. The SC and TSO checks run a graph against it.
class OrderedMemory {
 public:
  void reset(const Graph& graph);

  // Each does the access and returns true, if memory is ready for it.
  bool tryLoad(const Event& load) {
    if (current_[indexOf(load.action.location)] != load.source) return false;
    forward(load);
    return true;
  }
  bool tryWrite(const Graph& graph, const Event& write) {
    HEDDLE_DCHECK(write.writes);
    const LocationId location = write.action.location;
    Stamp& current = current_[indexOf(location)];
    if (graph.positionOf(current) + 1 != write.position || loadsLeft(location, current) != 0) {
      return false;
    }
    current = graph.stampOf(write);
    return true;
  }
  // Counts a load as done without asking memory, as when a store buffer serves it.
  void forward(const Event& load) {
    HEDDLE_DCHECK(loadsLeft(load.action.location, load.source) > 0);
    loadsLeft(load.action.location, load.source)--;
  }

 private:
  std::uint32_t& loadsLeft(LocationId location, Stamp write) {
    return write == kInitial ? initialLoads_[indexOf(location)] : loads_[indexOf(write)];
  }

  Stack<Stamp> current_;
  Stack<std::uint32_t> loads_;
  Stack<std::uint32_t> initialLoads_;
};

}  // namespace heddle
