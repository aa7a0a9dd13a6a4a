#include "explore/search.hpp"

#include "explore/depth_first_steps.hpp"

namespace heddle {

template class DepthFirst<Search, Graph, Action, Branch>;

Search::Search(Program& program, const SearchOptions& options)
    : DepthFirst(options, Graph(program.roots(), alwaysSynchronises(options.model))),
      program_(program),
      consistency_(options.model) {}

Graph Search::emptyGraph() const { return {program_.roots(), alwaysSynchronises(options_.model)}; }

RunEnd Search::visit() {
  execution_.begin(graph_, unchanged_);
  const RunEnd end = program_.run(execution_);
  unchanged_ = graph_.size();
  return end;
}

Search::Entered Search::rebuild(const Subtree& subtree) {
  if (subtree.events.empty()) return Entered::Ready;
  Rebuilder rebuilder(subtree.events, program_.roots());
  execution_.begin(graph_);
  execution_.follow(rebuilder);
  if (program_.run(execution_) == RunEnd::Halt) return Entered::Halted;
  return rebuilder.isDone() ? Entered::Ready : Entered::Mismatched;
}

void Search::appendFirst(const Fork& fork) {
  graph_.append(fork.thread, fork.action, maximalOutcome(graph_, fork.action));
}

// A revisited read on its own may be inconsistent, and then no run can rebuild it.
bool Search::endsAsFirstRun() { return !graph_.last().revisited && !graph_.last().expanded; }

bool Search::takeBranch() {
  HEDDLE_DCHECK(isAtFork() && branches_.size() > forks_.back().firstBranch);
  const Fork& fork = forks_.back();
  const Branch branch = branches_.back();
  branches_.pop();
  if (branch.isDeferred) {
    expand(fork, branch);
    return false;
  }
  const bool isConsistent =
      branch.target == kInitial ? takeForward(fork, branch) : takeBackward(fork, branch);
  if (branches_.size() == fork.firstBranch) forks_.pop();
  if (!isConsistent || options_.maxPreemptions == kAnyPreemptions) return isConsistent;
  if (preemptions_.admits(graph_)) return true;
  result_.pruned++;
  return false;
}

void Search::expand(Fork fork, Branch deferred) {
  if (branches_.size() == fork.firstBranch) forks_.pop();
  fork.firstBranch = branches_.size();
  fork.isOfFirstRun = false;
  finder_.expand(graph_, fork.thread, fork.action, deferred);
  if (branches_.size() > fork.firstBranch) forks_.push(fork);
}

void Search::takeBackLast() {
  Graph& current = graph();
  // Removing an event leaves its bytes alone until the next append.
  const Event& event = current.last();
  current.removeLast();
  unchanged_ = std::min(unchanged_, current.size());
  if (event.expanded) return;
  const std::uint32_t firstBranch = branches_.size();
  finder_.find(current, event);
  if (branches_.size() == firstBranch) return;
  forks_.push({.action = event.action,
               .thread = event.thread,
               .depth = depth_,
               .size = current.size(),
               .firstBranch = firstBranch,
               .isOfFirstRun = !event.revisited});
}

bool Search::takeForward(const Fork& fork, const Branch& branch) {
  Event& event = graph().append(fork.thread, fork.action, branch.outcome);
  event.expanded = true;
  return !event.accesses() || consistency_.allows(graph());
}

// TruSt leaves the target where it is, before its new source. Here it moves to the end, so that
// stamps stay in causal order. Marking both events keeps the canonical test as it was.
bool Search::takeBackward(const Fork& fork, const Branch& branch) {
  Graph& parent = descend(indexOf(branch.target));
  const Event& target = parent[branch.target];
  HEDDLE_DCHECK(target.reads() && target.action.location == fork.action.location);
  causalPrefix_.resize(parent.width());
  computeCausalPrefix(parent, fork.thread, fork.action, branch.outcome, causalPrefix_.begin());
  HEDDLE_DCHECK(
      !views::holds(causalPrefix_.begin(), target));  // or the revisit would close a cycle

  Graph& child = graph_;
  child.assignPart(parent, branch.target, causalPrefix_.begin());
  Event& write =
      child.append(fork.thread, fork.action, {.source = child.renamed(branch.outcome.source)});
  write.pinned = true;
  const bool isLast = write.maximal;
  levels_[depth_]->fixed = child.size();

  // A chained target that would block, such as a lock that is now taken, is left out. It could read
  // nothing else without deleting the pinned write, so this equals not having run its thread yet.
  if (!target.action.chained || target.action.admits(write.value)) {
    const Outcome outcome{.source = child.stampOf(write), .spurious = branch.targetSpurious};
    child.append(target.thread, target.action, outcome).revisited = true;
  }
  // If this fails, an updating target may still mend the graph by a revisit of its own.
  return isLast || consistency_.allows(child);
}

}  // namespace heddle
