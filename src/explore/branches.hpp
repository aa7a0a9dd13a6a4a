// The other ways in which an action on shared memory could have turned out.
//
// This is the heart of TruSt (Kokologiannakis, Marmanis, Gladstein and Vafeiadis, POPL 2022), the
// reduction that explores graphs in place of interleavings.
// - A forward branch gives an event another source, or another place in coherence order.
// - A backward revisit makes an earlier read, the *target*, read from a new write. It deletes the
//   events after the target that are not in the write's causal prefix.
// - Condition: many graphs would give the same result of a revisit. Only the one in which the
// target
//   and all deleted events are *canonical*, that is as a first run would add them, makes it.
// - The paper proves that each consistent graph is then reached exactly once.
// - The proof needs threads that are deterministic given what they read, and a model in which
//   program order plus reads-from has no cycle, a causal prefix of a consistent graph is
//   consistent, and reading or following the last write is always allowed. A model without those
//   breaks it.
#pragma once

#include "graph/graph.hpp"

namespace heddle {

struct Branch {
  Outcome outcome;
  // A backward revisit: this earlier read is made to read from the new write.
  Stamp target = kInitial;
  bool targetSpurious = false;
  // A deferred branch stands for several revisits that are not listed yet: all those that an update
  // makes when it reads `outcome.source`, or all those that a store makes of `target`. To list them
  // at once would take quadratic time in a long execution.
  bool isDeferred = false;
};

// Sets `view` to the causal prefix that a new event of `thread` has.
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
