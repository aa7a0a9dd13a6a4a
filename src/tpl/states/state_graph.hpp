// A program's states under sequential consistency, and the moves between them. The graph knows
// nothing of monitors, so that many can be run over it, and it is built only as far as they go.
#pragma once

#include "tpl/states/moves.hpp"

namespace heddle::tpl {

struct Edge {
  Label label = Label::Empty;
  std::uint32_t target = kNone;  // kNone if the last step is blocked or has a fault

  bool operator==(const Edge&) const = default;
};

class StateGraph {
 public:
  virtual ~StateGraph() = default;

  [[nodiscard]] Edge start() const { return start_; }
  // The result is valid until the next call.
  [[nodiscard]] std::span<const Edge> edgesOf(std::uint32_t node) {
    Range& range = ranges_.reach(node, {});
    if (range.first == kNone) {
      found_.clear();
      expand(node, found_);
      edges_.append(found_);
      range.count = found_.size();
      range.first = edges_.size() - range.count;
    }
    return {&edges_[range.first], range.count};
  }

 protected:
  // Sets the start, which leads to node 0, and returns the threads' local states there. If a fault
  // comes first there is no node, and it returns none.
  std::vector<std::uint32_t> begin(Moves& moves, Labels& labels);
  void startAt(Edge start) { start_ = start; }
  virtual void expand(std::uint32_t node, std::vector<Edge>& edges) = 0;

 private:
  struct Range {
    std::uint32_t first = kNone;
    std::uint32_t count = 0;
  };

  Edge start_;
  Pile<Range> ranges_;
  Pile<Edge> edges_;
  std::vector<Edge> found_;
};

// The exact graph, reduced by persistent sets (Godefroid, LNCS 1032, 1996).
//
// At each node only some threads move: those whose next moves conflict with nothing that the other
// threads may ever do. The others' moves commute with theirs, so postponing them hides no fault. It
// would break if a thread were postponed for ever round a cycle, so every thread moves where a move
// closes a loop. Each path is a run, and each fault of any run shows on some path.
class ExactGraph final : public StateGraph {
 public:
  ExactGraph(Moves& moves, Labels& labels, Limits& limits);

 private:
  using ThreadSet = std::uint64_t;

  struct Options {
    Touches touches;
    bool closesLoop = false;
    bool canGoOn = false;
    std::size_t end = 0;  // of its moves in listed_
  };

  void expand(std::uint32_t node, std::vector<Edge>& edges) override;
  [[nodiscard]] ThreadSet persistentSet() const;
  [[nodiscard]] ThreadSet closureOf(std::uint32_t seed) const;

  Moves& moves_;
  std::vector<std::uint32_t> row_;  // each thread's local state, and then the memory
  RowTable nodes_;
  std::vector<Move> listed_;
  std::vector<std::uint32_t> targetRows_;
  std::vector<std::uint32_t> targets_;
  std::vector<Options> options_;  // by thread
};

}  // namespace heddle::tpl
