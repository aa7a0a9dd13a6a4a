// A smaller graph that has every run as a path, and maybe other paths too.
//
// A thread that was held up may have any of many old values in its registers, and the choices of
// several threads multiply. Here one node stands for all states that differ only in such values. It
// has a set of local states for each thread, and forgets which of them occur together: a Cartesian
// abstraction, as in thread-modular model checking (Flanagan and Qadeer, SPIN 2003).
//
// Every run is still a path, so a monitor that finds nothing here has a proof. A fault may lie on a
// path that is not a run, so it is never reported. The proof needs the whole graph: it is wrong
// before `saturate` has finished, or if a local fault has cut a path short.
#pragma once

#include <boost/container_hash/hash.hpp>
#include <deque>
#include <unordered_map>

#include "tpl/states/order_abstraction.hpp"

namespace heddle::tpl {

class MergedGraph final : public StateGraph {
 public:
  MergedGraph(Moves& moves, Labels& labels, Limits& limits);

  // Expands at most this many nodes, and builds the order abstraction as it goes. Returns whether
  // there is no more to do. Only then, and with no local fault, may a pass run over either.
  [[nodiscard]] bool saturate(std::uint64_t mostNodes);
  [[nodiscard]] bool hasLocalFault() const { return hasFault_; }
  [[nodiscard]] OrderAbstraction& abstraction() { return abstraction_; }
  [[nodiscard]] std::uint32_t size() const { return nodes_.size(); }

 private:
  using Locals = std::vector<std::uint32_t>;  // sorted

  // Moves of one set's members that lead to the same node.
  struct Bundle {
    Label label;           // with all the values that any of them expects
    std::uint32_t shape;   // their local state without its loaded values, or kNone
    std::uint32_t memory;  // afterwards
    Mask origins;          // of those values
    Touches touches;
    std::uint32_t set;
  };

  struct Range {
    std::uint32_t first;
    std::uint32_t count;
  };

  struct Successor {
    std::uint32_t bundle;
    std::uint32_t thread;
    std::uint32_t node;  // or kNone
  };

  void expand(std::uint32_t node, std::vector<Edge>& edges) override;
  void findSuccessors(std::uint32_t node);
  // Returns whether the target's sets have grown.
  bool handOn(std::uint32_t node, Successor successor);
  [[nodiscard]] std::uint32_t blockOf(std::uint32_t node);
  [[nodiscard]] std::uint32_t* recordOf(std::uint32_t node) {
    return &records_[std::size_t{node} * (threads_ + 1)];
  }
  [[nodiscard]] Range bundle(std::uint32_t set, std::uint32_t memory);
  [[nodiscard]] std::pair<std::uint32_t, Mask> shapeOf(std::uint32_t local);
  [[nodiscard]] Label outlineOf(Label label);
  [[nodiscard]] Label unite(const std::vector<Label>& labels);
  [[nodiscard]] std::uint32_t unite(std::uint32_t first, std::uint32_t second);
  [[nodiscard]] std::uint32_t intern(Locals locals);

  Moves& moves_;
  Labels& labels_;
  Limits& limits_;
  std::uint32_t threads_;
  bool hasFault_ = false;
  // A node's row holds the memory, each thread's shape, and for each thread the origins that have
  // changed since it accessed them. The last part keeps old values apart from current ones.
  std::vector<std::uint32_t> row_;
  std::vector<std::uint32_t> targetRows_;
  std::vector<std::uint32_t> targets_;
  std::vector<Successor> successors_;
  RowTable nodes_;
  Pile<std::uint32_t> records_;  // by node: each thread's set, then its abstract block
  std::unordered_map<Locals, std::uint32_t, boost::hash<Locals>> setNumbers_;
  std::vector<const Locals*> sets_;
  Pile<Bundle> bundles_;
  Memo<Range> bundled_;
  Memo<std::uint32_t> unions_;
  Memo<std::pair<std::uint32_t, Mask>> shapes_;
  Memo<Label> outlines_;
  std::deque<std::uint32_t> work_{0};
  std::vector<bool> isQueued_{true};
  OrderAbstraction abstraction_;
};

}  // namespace heddle::tpl
