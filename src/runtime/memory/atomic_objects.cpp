#include "runtime/memory/atomic_objects.hpp"

namespace heddle::runtime {

namespace {

// For a location with many events, it is quicker to look at what its users have done unseen.
bool isSurelyOrdered(LocationId location) {
  const Graph& graph = machine.graph();
  const Graph::Location& record = graph.location(location);
  std::uint32_t budget = record.reads.size() + record.writes.size();
  if (budget < 32) return false;
  for (std::uint32_t lane = 0; lane < graph.width(); lane++) {
    const auto thread = static_cast<ThreadId>(lane);
    if (thread == machine.id || (record.accessors >> lane % 64 & 1) == 0) continue;
    for (Step step = machine.clock[lane]; step < machine.execution->stepsOf(thread); step++) {
      if (budget-- == 0 || graph.at(thread, step).action.location == location) return false;
    }
  }
  return true;
}

}  // namespace

const Event* findUnordered(LocationId location, bool includingReads) {
  const Graph& graph = machine.graph();
  if (isSurelyOrdered(location)) return nullptr;
  const auto search = [&](const Stack<Stamp>& stamps) -> const Event* {
    for (const Stamp stamp : stamps) {
      const Event& event = graph[stamp];
      if (!machine.isOrdered(event.thread, event.step) && machine.execution->hasHappened(event)) {
        return &event;
      }
    }
    return nullptr;
  };
  const Event* write = search(graph.location(location).writes);
  return write != nullptr || !includingReads ? write : search(graph.location(location).reads);
}

}  // namespace heddle::runtime
