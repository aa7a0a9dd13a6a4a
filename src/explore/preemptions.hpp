// The bound of --max-preemptions. A search that it cuts is `incomplete`, never `ok`.
//
// A preemption is a switch away from a thread that has more to do and is not waiting. A graph needs
// one wherever threads read from each other in both directions. Reading an old value needs none,
// since the memory model allows that under any schedule.
#pragma once

#include <unordered_map>
#include <vector>

#include "graph/graph.hpp"

namespace heddle {

class PreemptionBound {
 public:
  explicit PreemptionBound(std::uint32_t bound) : bound_(bound) {}

  // Judges only the events that no revisit can delete. Every execution in the graph's subtree
  // begins with those, so none that is within the bound is lost with it.
  [[nodiscard]] bool admits(const Graph& graph);

 private:
  using Progress = std::vector<Step>;

  [[nodiscard]] bool canFinish(Progress progress, std::uint32_t preemptions);
  [[nodiscard]] Step reach(const Progress& progress, ThreadId thread) const;
  [[nodiscard]] bool waitsAt(const Progress& progress, const Event& event) const;

  std::uint32_t bound_;
  const Graph* graph_ = nullptr;
  Progress kept_;
  std::unordered_map<std::uint64_t, std::uint32_t> tried_;  // most preemptions, by hash of progress
};

}  // namespace heddle
