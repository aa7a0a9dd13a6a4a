// The search of processes that pass messages. It is Must (Enea, Giannakopoulou, Kokologiannakis and
// Majumdar, OOPSLA 2024) on the stack that shared memory has too.
//
// A run adds each event with its first outcome. On the way back, a receive, a choice or a fate
// takes its other outcomes, and a send revisits the earlier receives that could have read it. Many
// graphs are the same once a revisit has cut them, so only the one in which all that it deletes is
// *canonical* makes it.
#pragma once

#include "explore/depth_first.hpp"
#include "protocol/monitors.hpp"
#include "protocol/observer_list.hpp"

namespace heddle::protocol {

struct Policy {
  std::vector<int> priorities;
  bool stopsAtError = true;
  bool stopsAtDeadlock = true;
};

struct Tally {
  std::array<std::uint64_t, 4> outcomes{};
  bool wasCut = false;  // a process reached its limit of events

  [[nodiscard]] std::uint64_t of(ExecutionKind outcome) const {
    return outcomes[static_cast<std::size_t>(outcome)];
  }
};

// A branch is an outcome of its fork's event, or the stamp of the receive that a send revisits.
// Full and deadlocked executions end as Complete, and other failures that do not halt as Discarded.
class Search final : public DepthFirst<Search, messages::Graph, messages::Event, std::uint32_t> {
 public:
  // Throws std::invalid_argument.
  Search(const detail::Blueprint& blueprint, const Rules& rules, const Policy& policy,
         ObserverList& observers);

  SearchResult run() override;
  RunEnd visit() override;
  // One random execution, which the seed and the number decide.
  RunEnd sample(std::uint64_t seed, std::uint64_t number);

  // Is called at the end of each failing execution, while graph() is that.
  void onFailure(std::function<void(const Problem&)> hook) { onFailure_ = std::move(hook); }
  // Of the latest failing execution.
  [[nodiscard]] const Problem& problem() const { return problem_; }
  // A problem that ends the whole search and belongs to no single execution, such as a process that
  // does not repeat itself.
  [[nodiscard]] const std::optional<Problem>& trouble() { return machine_.processTable().trouble; }
  [[nodiscard]] const Tally& tally() const { return tally_; }
  [[nodiscard]] Machine& machine() { return machine_; }
  // Only tests change it.
  void limitMemory(std::uint64_t nodes) { mostNodes_ = memoryFloor_ = nodes; }

 private:
  friend DepthFirst;

  void takeBackLast();
  bool takeBranch();
  [[nodiscard]] Entered rebuild(const Subtree& subtree);
  void appendFirst(const Fork& fork) { graph_.append(fork.action); }
  [[nodiscard]] bool endsAsFirstRun() const { return !graph_.last().expanded; }
  // What it remembers of the processes can be dropped only between subtrees.
  [[nodiscard]] bool wantsPause() const;
  [[nodiscard]] messages::Graph emptyGraph() const { return messages::Graph(machine_.processes()); }

  [[nodiscard]] std::size_t memory() const { return machine_.memory() + monitors_.memory(); }
  [[nodiscard]] bool isStopped() const { return graph_.errors() != 0 && stopsAtError_; }
  void add(const messages::Event& event);
  void listRevisits();
  [[nodiscard]] bool isCanonical(Stamp stamp);
  [[nodiscard]] bool canRevisit(Stamp receive);
  void revisit(Stamp receive);

  // In search_endings.cpp.
  [[nodiscard]] RunEnd conclude();
  [[nodiscard]] ExecutionKind judge();
  [[nodiscard]] bool findError(bool isNontermination);
  [[nodiscard]] bool findDeadlock();

  // In search_steps.cpp, for observers.
  void tellAdded();
  void tellSource(Stamp source);
  void tellClosedSources(messages::Event receive);
  void tellRevisit(Stamp receive);
  void tellUnmade(Stamp receive, bool isRejected);

  Machine machine_;
  Monitors monitors_{machine_};
  ObserverList& observers_;
  std::function<void(const Problem&)> onFailure_;
  std::vector<ProcessId> order_;
  std::vector<std::uint32_t> ranks_;  // the inverse
  bool stopsAtError_;
  bool stopsAtDeadlock_;

  Problem problem_;
  Tally tally_;
  std::uint64_t runs_ = 0;
  std::uint64_t mostNodes_ = 1 << 17;
  std::uint64_t memoryFloor_ = 0;
  Stack<Step> before_;  // the causal prefix of the send that revisits, without itself
};

}  // namespace heddle::protocol

extern template class heddle::DepthFirst<heddle::protocol::Search, heddle::messages::Graph,
                                         heddle::messages::Event, std::uint32_t>;
