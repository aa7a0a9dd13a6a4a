// Sequential consistency: some interleaving of the threads yields the graph.
#pragma once

#include "models/coherence.hpp"

namespace heddle {

// Given reads-from and coherence order, a step that is possible stays possible. So running every
// thread as far as it can go finds an interleaving if there is one.
class ScCheck {
 public:
  [[nodiscard]] bool allows(const Graph& graph);

 private:
  OrderedMemory memory_;
  ViewTable done_;
};

// Whether `done` holds what the event waits for: its own thread's spawn and, for a join, the other
// thread's end.
[[nodiscard]] inline bool threadsAreReady(const Graph& graph, const Event& event, ConstView done) {
  if (event.step == 0) {
    const Stamp spawn = graph.before(event.thread, 0);
    if (spawn != kInitial && !views::holds(done, graph[spawn])) return false;
  }
  return event.action.kind != Kind::Join || views::holds(done, graph[event.source]);
}

}  // namespace heddle
