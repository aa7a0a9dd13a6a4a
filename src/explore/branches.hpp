// The other ways in which an action on shared memory could have turned out.
//
// This is the part of the search that is TruSt's own (Kokologiannakis, Marmanis, Gladstein,
// Vafeiadis, POPL 2022). Another kind of event needs its own outcomes, targets and canonical form.
#pragma once

#include "graph/graph.hpp"

namespace heddle {

struct Branch {
  Outcome outcome;
  // A backward revisit: this earlier read is made to read from the new write.
  Stamp target = kInitial;
  bool targetSpurious = false;
  // It stands for the revisits by an update of this source, or by a store of this target. To list
  // them all at once would take quadratic time in a long execution.
  bool isDeferred = false;
};

// Sets `view` to the past that a new event of `thread` has.
void computeCausalPrefix(const Graph& graph, ThreadId thread, const Action& action, Outcome outcome,
                         View view);

class BranchFinder {
 public:
  // Revisits are deferred if there are more sources or targets than `mostAtOnce`.
  BranchFinder(Stack<Branch>& branches, std::uint32_t mostAtOnce)
      : branches_(branches), mostAtOnce_(mostAtOnce) {}

  // `event` has just been removed from the end of `graph`. Adds all its coherent branches but the
  // one that it took. A revisited read keeps its source, so its only branches are its own revisits.
  void find(const Graph& graph, const Event& event);
  // Adds the branches that a deferred one stands for. The graph must be as it was then.
  void expand(const Graph& graph, ThreadId thread, const Action& action, Branch deferred);

 private:
  void findReadBranches();
  void findStoreBranches();
  void findUpdateRevisits(Stamp source);
  void findStoreRevisits(Stamp target, std::uint32_t floor);
  void findTargets(Outcome outcome, Stamp rival);
  [[nodiscard]] bool isCanonical(const Event& event);
  [[nodiscard]] bool isKept(Stamp write, Stamp target);
  [[nodiscard]] std::uint32_t floorOf(const Event& event) const;
  [[nodiscard]] std::uint32_t nextKept(std::uint32_t position, Stamp target);
  void addRevisit(Outcome outcome, Value written, Stamp target, bool isLast);

  struct LastInPrefix {
    std::uint64_t scan = 0;
    std::uint32_t position = 0;
  };

  Stack<Branch>& branches_;
  std::uint32_t mostAtOnce_;
  const Graph* graph_ = nullptr;
  const Event* event_ = nullptr;
  Stack<Step> causalPrefix_;
  Stack<Stamp> targets_;
  std::vector<LastInPrefix> lastInPrefix_;  // by location; valid when `scan` is the current one
  std::uint64_t scan_ = 0;
};

}  // namespace heddle
