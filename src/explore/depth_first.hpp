// The depth-first search that shared memory and messages have in common. It visits each execution
// once, and keeps no record of those that it has seen.
//
// A *first run* extends a graph by giving each new event its default outcome. The graph is then its
// own stack: going back removes the last event, and lists that event's other outcomes as
// *branches*. A forward branch appends the event again with another outcome. A backward one, a
// revisit, builds a new graph on the next *level*. Levels keep their storage, so the steady state
// allocates nothing.
#pragma once

#include <chrono>
#include <memory>

#include "base/stack.hpp"
#include "explore/explorer.hpp"
#include "explore/options.hpp"
#include "graph/event.hpp"

namespace heddle {

// `Rules` derives from this, and gives what is particular to its events:
//
//   RunEnd visit();                   extends graph_ by first outcomes, and judges it
//   void takeBackLast();              removes the last event, and pushes its branches and fork
//   bool takeBranch();                pops a branch, and says whether graph_ is one to run
//   Entered rebuild(const Subtree&);  fills the empty graph_
//   void appendFirst(const Fork&);    adds the fork's event as a first run does
//   bool endsAsFirstRun();            whether a first run added the last event
//   bool wantsPause();                whether it has a reason of its own to pause
//   GraphType emptyGraph();
//
// Its source file includes depth_first_steps.hpp, and instantiates this.
template <typename Rules, typename GraphType, typename ActionType, typename BranchType>
class DepthFirst : public Explorer {
 public:
  SearchResult run() override;
  bool advance() final;
  [[nodiscard]] Entered enter(const Subtree& subtree) final;
  [[nodiscard]] std::vector<Subtree> leave(
      std::uint64_t eventsInSeparateGraphs = kEventsInSeparateGraphs) final;

  void pauseWhen(std::function<bool()> condition) final { mustPause_ = std::move(condition); }
  void boundExecutions(std::uint64_t most) final { options_.maxExecutions = most; }
  [[nodiscard]] bool isPaused() const final { return result_.end == SearchResult::End::Paused; }
  [[nodiscard]] std::uint64_t pruned() const final { return result_.pruned; }
  [[nodiscard]] std::string encodeGraph() const final;
  [[nodiscard]] std::uint32_t graphSize() const final { return graph_.size(); }
  // After a halt: the graph of the last run.
  [[nodiscard]] GraphType& graph() { return graph_; }

 private:
  friend Rules;

  struct Level {
    GraphType graph;          // kept here while a deeper level is at work; else spare storage
    std::uint32_t fixed = 0;  // leading events that this level may not take back
    std::uint32_t cut = 0;    // events that it shares with the level above
  };

  // An event that was taken back, and whose branches are on top of the stack.
  struct Fork {
    ActionType action;
    ThreadId thread;
    std::uint32_t depth;
    std::uint32_t size;  // of the graph without it
    std::uint32_t firstBranch;
    bool isOfFirstRun;  // taking back the event, as a first run adds it, lists these branches
  };

  DepthFirst(const SearchOptions& options, GraphType empty);

  [[nodiscard]] Rules& rules() { return static_cast<Rules&>(*this); }
  [[nodiscard]] bool isAtFork() const {
    return !forks_.empty() && forks_.back().depth == depth_ && forks_.back().size == graph_.size();
  }
  // Starts a level, and returns the old graph_. The caller fills the new one, and sets the level's
  // `fixed`.
  GraphType& descend(std::uint32_t cut);
  void leaveLevel();
  Subtree leaveStretch();
  bool mustStop();
  bool mustPause();

  SearchOptions options_;
  GraphType graph_;  // always the same object, since a paused thread may hold on to it
  std::vector<std::unique_ptr<Level>> levels_;
  std::uint32_t depth_ = 0;
  std::uint32_t unchanged_ = 0;  // leading events that are as the last run left them
  Stack<Fork> forks_;
  Stack<BranchType> branches_;
  std::chrono::steady_clock::time_point start_;
  std::uint64_t workSinceClock_ = 0;
  std::function<bool()> mustPause_;
  SearchResult result_;
  bool isVisited_ = false;  // graph_ has been run already, so run() begins by going back
};

}  // namespace heddle
