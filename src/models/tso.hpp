// Total store order, under the standard mapping of C to x86.
#pragma once

#include "models/coherence.hpp"

namespace heddle {

// Runs the graph on a machine with one store buffer for each thread. Read-modify-writes (failed
// ones too), seq_cst stores, seq_cst fences, spawn, join and a thread's end drain the buffer.
class TsoCheck {
 public:
  [[nodiscard]] bool allows(const Graph& graph);

 private:
  bool tryIssue(const Graph& graph, const Event& event);

  OrderedMemory memory_;
  ViewTable progress_;
};

}  // namespace heddle
