// Finds the memory orders whose weakness leaves two points of an execution unordered.
#pragma once

#include <vector>

#include "graph/graph.hpp"

namespace heddle::runtime {

// A read that saw a write, or an update of it, without synchronising with it.
struct WeakLink {
  Stamp write = kInitial;
  Stamp read = kInitial;
  bool needsRelease = false;
  bool needsAcquire = false;
};

// Among the paths of program order and reads-from that lead from `thread`'s events at or after
// `first` to the event `target`, takes one that needs the fewest stronger orders to become
// happens-before, and returns its weak links in order. Empty if there is no path, or no need.
[[nodiscard]] std::vector<WeakLink> findWeakLinks(const Graph& graph, ThreadId thread, Step first,
                                                  Stamp target);

}  // namespace heddle::runtime
