// DepthFirst's members, for the source files that instantiate it.
#pragma once

#include <algorithm>

#include "base/check.hpp"
#include "explore/depth_first.hpp"
#include "explore/subtree.hpp"

namespace heddle {

template <typename R, typename G, typename A, typename B>
DepthFirst<R, G, A, B>::DepthFirst(const SearchOptions& options, G empty)
    : options_(options), graph_(std::move(empty)) {
  levels_.push_back(std::make_unique<Level>(Level{.graph = graph_}));
}

template <typename R, typename G, typename A, typename B>
SearchResult DepthFirst<R, G, A, B>::run() {
  start_ = std::chrono::steady_clock::now();
  for (bool hasNext = !isVisited_ || advance(); hasNext; hasNext = advance()) {
    switch (rules().visit()) {
      case RunEnd::Complete:
        result_.executions++;
        break;
      case RunEnd::Discarded:
        result_.blocked++;
        break;
      case RunEnd::Halt:
        result_.end = SearchResult::End::Halted;
        return result_;
    }
  }
  return result_;
}

template <typename R, typename G, typename A, typename B>
bool DepthFirst<R, G, A, B>::mustStop() {
  if (options_.maxExecutions == 0 || result_.executions < options_.maxExecutions)
    return mustPause();
  result_.end = SearchResult::End::Bounded;
  return true;
}

// Reads the clock about once for every thousand events handled.
template <typename R, typename G, typename A, typename B>
bool DepthFirst<R, G, A, B>::mustPause() {
  using End = SearchResult::End;
  workSinceClock_ += graph_.size() + 1;
  if (workSinceClock_ >= 1000) {
    workSinceClock_ = 0;
    const std::chrono::duration<double> timeout(options_.timeoutSeconds);
    if (timeout.count() > 0 && std::chrono::steady_clock::now() - start_ > timeout) {
      result_.end = End::TimedOut;
    } else if ((mustPause_ && mustPause_()) || rules().wantsPause()) {
      result_.end = End::Paused;
    }
  }
  return result_.end != End::Exhausted;
}

template <typename R, typename G, typename A, typename B>
bool DepthFirst<R, G, A, B>::advance() {
  for (;;) {
    if (isAtFork()) {
      if (mustStop()) return false;
      if (rules().takeBranch()) return true;
    } else if (graph_.size() > levels_[depth_]->fixed) {
      rules().takeBackLast();
      // In a long execution, even finding that no event has a branch can take long.
      if (graph_.size() % 4096 == 4095 && mustPause()) return false;
    } else if (depth_ > 0) {
      leaveLevel();
    } else {
      return false;
    }
  }
}

template <typename R, typename G, typename A, typename B>
G& DepthFirst<R, G, A, B>::descend(std::uint32_t cut) {
  HEDDLE_DCHECK(cut <= graph_.size());
  G& parent = levels_[depth_]->graph;
  std::swap(parent, graph_);
  if (++depth_ == levels_.size()) {
    levels_.push_back(std::make_unique<Level>(Level{.graph = rules().emptyGraph()}));
  }
  levels_[depth_]->cut = cut;
  unchanged_ = std::min(unchanged_, cut);
  return parent;
}

template <typename R, typename G, typename A, typename B>
void DepthFirst<R, G, A, B>::leaveLevel() {
  HEDDLE_DCHECK(depth_ > 0);
  unchanged_ = std::min(unchanged_, levels_[depth_]->cut);
  std::swap(graph_, levels_[--depth_]->graph);
}

template <typename R, typename G, typename A, typename B>
std::string DepthFirst<R, G, A, B>::encodeGraph() const {
  return encodeEvents(graph_);
}

template <typename R, typename G, typename A, typename B>
Explorer::Entered DepthFirst<R, G, A, B>::enter(const Subtree& subtree) {
  forks_.clear();
  branches_.clear();
  while (depth_ > 0) leaveLevel();
  while (graph_.size() > 0) graph_.removeLast();
  unchanged_ = 0;
  result_ = {};

  if (const Entered entered = rules().rebuild(subtree); entered != Entered::Ready) return entered;
  if (subtree.openEvents > graph_.size()) return Entered::Mismatched;
  levels_[0]->fixed = graph_.size() - subtree.openEvents;
  isVisited_ = subtree.openEvents != 0;
  if (subtree.branchesLeft != 0) {
    if (!isVisited_) return Entered::Mismatched;
    rules().takeBackLast();
    if (branches_.size() < subtree.branchesLeft) return Entered::Mismatched;
    branches_.resize(subtree.branchesLeft);
  }
  return Entered::Ready;
}

template <typename R, typename G, typename A, typename B>
std::vector<Subtree> DepthFirst<R, G, A, B>::leave(std::uint64_t eventsInSeparateGraphs) {
  std::vector<Subtree> rest;
  std::uint64_t written = 0;
  for (;;) {
    const bool separates = written < eventsInSeparateGraphs;
    if (isAtFork()) {
      if (!separates && forks_.back().isOfFirstRun) {
        // Put the event back as a first run added it. Whoever enters the subtree takes it back
        // again, and so gets the same branches.
        const Fork fork = forks_.back();
        const std::uint32_t branches = branches_.size() - fork.firstBranch;
        branches_.resize(fork.firstBranch);
        forks_.pop();
        rules().appendFirst(fork);
        rest.push_back(leaveStretch());
        rest.back().branchesLeft = branches;
      } else if (rules().takeBranch()) {
        rest.push_back({encodeEvents(graph_)});
        written += graph_.size();
      }
    } else if (graph_.size() > levels_[depth_]->fixed) {
      if (separates || !rules().endsAsFirstRun()) {
        rules().takeBackLast();
        written += 1 + graph_.size() / 1024;  // in a long graph, even finding no branch takes time
      } else {
        rest.push_back(leaveStretch());
      }
    } else if (depth_ > 0) {
      leaveLevel();
    } else {
      return rest;
    }
  }
}

// Removes the events down to the latest fork, and returns one subtree for all their branches.
template <typename R, typename G, typename A, typename B>
Subtree DepthFirst<R, G, A, B>::leaveStretch() {
  std::uint32_t floor = levels_[depth_]->fixed;
  if (!forks_.empty() && forks_.back().depth == depth_) floor = std::max(floor, forks_.back().size);
  Subtree stretch{.events = encodeEvents(graph_), .openEvents = graph_.size() - floor};
  while (graph_.size() > floor) graph_.removeLast();
  return stretch;
}

}  // namespace heddle
