// Random executions, for a search that cannot finish.
//
// No model here has a cycle of program order and reads-from. So a run that picks threads and
// outcomes freely can reach every execution, and needs no revisit.
#pragma once

#include "explore/guide.hpp"
#include "explore/random.hpp"
#include "explore/search.hpp"

namespace heddle {

class Sampler final : private Guide {
 public:
  Sampler(Program& program, const SearchOptions& options);

  // The seed and the number alone decide the execution.
  RunEnd run(std::uint64_t seed, std::uint64_t number);
  [[nodiscard]] Graph& graph() { return graph_; }

 private:
  [[nodiscard]] bool rebuilds() const override { return false; }
  [[nodiscard]] ThreadId nextThread(const Execution& execution) override;
  [[nodiscard]] const Event* append(Graph& graph, ThreadId thread, const Action& action) override;
  [[nodiscard]] std::optional<Outcome> unusualOutcome(ThreadId thread, const Action& action);

  struct Thread {
    ThreadId id;
    std::uint64_t priority;
  };

  Program& program_;
  Consistency consistency_;
  Graph graph_;
  Execution execution_;
  Random random_{0};
  std::vector<Thread> threads_;    // in the order of their spawns
  std::uint32_t turnLength_ = 1;   // on average, in events
  std::uint32_t unusualOdds_ = 0;  // one access in so many; 0: none
  bool redrawsAll_ = false;        // at the end of a turn, every thread gets a new priority
};

}  // namespace heddle
