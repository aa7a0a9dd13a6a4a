// Decides the order and the outcomes of a run's new events, in place of the search's own rule.
#pragma once

#include "graph/graph.hpp"

namespace heddle {

class Execution;

class Guide {
 public:
  virtual ~Guide() = default;

  // Whether the events are those of a saved graph. The run then makes them even where a guard
  // fails, retracts none, and is abandoned after the last. It is not an execution to be judged.
  [[nodiscard]] virtual bool rebuilds() const = 0;
  // The thread that is to make the next event, or kNoThread if it knows of none.
  [[nodiscard]] virtual ThreadId nextThread(const Execution& execution) = 0;
  // Returns null if the action is not the one that it expected.
  [[nodiscard]] virtual const Event* append(Graph& graph, ThreadId thread,
                                            const Action& action) = 0;
};

// The outcome that a first run takes.
[[nodiscard]] inline Outcome maximalOutcome(const Graph& graph, const Action& action) {
  if (action.kind == Kind::Join) return {.source = graph.latest(action.otherThread())};
  return {.source = action.location == kNoLocation ? kInitial : graph.lastWrite(action.location)};
}

}  // namespace heddle
