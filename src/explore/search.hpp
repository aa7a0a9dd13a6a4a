// The search of a program that shares memory.
#pragma once

#include "explore/branches.hpp"
#include "explore/depth_first.hpp"
#include "explore/execution.hpp"
#include "explore/preemptions.hpp"
#include "models/consistency.hpp"

namespace heddle {

// Anything whose threads are deterministic given the outcomes of their actions.
class Program {
 public:
  virtual ~Program() = default;
  // Threads 0 to roots() - 1 exist from the start.
  [[nodiscard]] virtual std::uint32_t roots() const = 0;
  // Runs from the beginning, as Execution describes.
  virtual RunEnd run(Execution& execution) = 0;
};

class Search final : public DepthFirst<Search, Graph, Action, Branch> {
 public:
  Search(Program& program, const SearchOptions& options);

  RunEnd visit() override;

 private:
  friend DepthFirst;

  void takeBackLast();
  bool takeBranch();
  [[nodiscard]] Entered rebuild(const Subtree& subtree);
  void appendFirst(const Fork& fork);
  [[nodiscard]] bool endsAsFirstRun();
  [[nodiscard]] static bool wantsPause() { return false; }
  [[nodiscard]] Graph emptyGraph() const;

  void expand(Fork fork, Branch deferred);
  bool takeForward(const Fork& fork, const Branch& branch);
  bool takeBackward(const Fork& fork, const Branch& branch);

  Program& program_;
  Consistency consistency_;
  Execution execution_;
  BranchFinder finder_{branches_, options_.mostRevisitsAtOnce};
  Stack<Step> causalPrefix_;
  PreemptionBound preemptions_{options_.maxPreemptions};
};

extern template class DepthFirst<Search, Graph, Action, Branch>;

}  // namespace heddle
