#include "models/coherence.hpp"

#include <algorithm>

namespace heddle {

std::uint32_t coherenceFloor(const Graph& graph, LocationId location, ConstView view) {
  HEDDLE_DCHECK(indexOf(location) < graph.locationLimit());
  const Graph::Location& record = graph.location(location);
  const std::uint32_t top = record.writes.size();
  std::uint32_t floor = top;
  while (floor > 0 && !views::holds(view, graph[record.writes[floor - 1]])) floor--;
  for (std::uint32_t index = record.reads.size(); floor < top && index-- > 0;) {
    const Event& read = graph[record.reads[index]];
    if (views::holds(view, read)) floor = std::max(floor, graph.positionOf(read.source));
  }
  return floor;
}

void OrderedMemory::reset(const Graph& graph) {
  current_.resize(graph.locationLimit());
  initialLoads_.resize(graph.locationLimit());
  loads_.resize(graph.size());
  for (const LocationId id : graph.usedLocations()) {
    const Graph::Location& record = graph.location(id);
    current_[indexOf(id)] = kInitial;
    initialLoads_[indexOf(id)] = 0;
    for (const Stamp write : record.writes) loads_[indexOf(write)] = 0;
    for (const Stamp read : record.reads) {
      if (!graph[read].writes) loadsLeft(id, graph[read].source)++;
    }
  }
}

}  // namespace heddle
