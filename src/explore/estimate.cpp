#include "explore/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <memory>

#include "explore/random.hpp"

namespace heddle {
namespace {

// Processor time, so that a busy machine gives as good an estimate.
double processorSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

constexpr std::size_t kFirstPopulation = 8;
constexpr std::size_t kMostPopulation = 1 << 16;
constexpr std::size_t kBranchesToDraw = 200;

struct Node {
  std::shared_ptr<const Subtree> subtree;
  std::shared_ptr<const Subtree> blamed;  // one branch on the way here, each as likely
  double weight = 1;                      // how many nodes it stands for
  double promise = 1;                     // a guess at its size, relative to its generation
  double priority = 0;
};

// Priority sampling (Duffield, Lund and Thorup): keeps the nodes of greatest size over a random
// fraction. Dividing by the chance of being kept leaves every sum unbiased.
class Generation {
 public:
  Generation(std::size_t capacity, Random& random) : capacity_(capacity), random_(random) {}

  // Most nodes are dropped at once, so `complete` is called only for the others.
  template <typename Complete>
  void offer(Node node, Complete complete) {
    node.priority = node.weight * node.promise / random_.fraction();
    if (nodes_.size() == capacity_) {
      threshold_ = std::max(threshold_, std::min(node.priority, nodes_.front().priority));
      if (node.priority <= nodes_.front().priority) return;
      std::ranges::pop_heap(nodes_, std::greater{}, &Node::priority);
      nodes_.pop_back();
    }
    complete(node);
    nodes_.push_back(std::move(node));
    std::ranges::push_heap(nodes_, std::greater{}, &Node::priority);
  }

  [[nodiscard]] bool hasDropped() const { return threshold_ > 0; }
  [[nodiscard]] std::vector<Node> take() {
    for (Node& node : nodes_) node.weight = std::max(node.weight, threshold_ / node.promise);
    return std::move(nodes_);
  }

 private:
  std::size_t capacity_;
  Random& random_;
  std::vector<Node> nodes_;
  double threshold_ = 0;
};

class Walk {
 public:
  enum class End : std::uint8_t { Done, Halted, OutOfTime };

  Walk(Explorer& search, Random& random, std::size_t population, double deadline)
      : search_(search), random_(random), population_(population), deadline_(deadline) {}

  End run(std::span<const Subtree> subtrees) {
    std::vector<Node> nodes;
    Generation first(std::max(population_, subtrees.size() / 8), random_);
    for (const Subtree& subtree : subtrees) {
      first.offer({}, [&](Node& node) { node.subtree = std::make_shared<Subtree>(subtree); });
    }
    estimate_.isExact = !first.hasDropped();
    for (nodes = first.take(); !nodes.empty();) {
      depth_++;
      Generation next(population_, random_);
      for (const Node& node : nodes) {
        if (const End end = expand(node, next); end != End::Done) return end;
      }
      estimate_.isExact = estimate_.isExact && !next.hasDropped();
      nodes = next.take();
    }
    return End::Done;
  }

  [[nodiscard]] Estimate result() {
    for (const auto& branch : drawn_) {
      if (branch != nullptr) estimate_.branches.push_back(*branch);
    }
    return std::move(estimate_);
  }

 private:
  End expand(const Node& node, Generation& next) {
    if (processorSeconds() > deadline_) return End::OutOfTime;
    const Explorer::Entered entered = search_.enter(*node.subtree);
    if (entered != Explorer::Entered::Ready) {
      return entered == Explorer::Entered::Halted ? End::Halted : End::OutOfTime;
    }
    if (node.subtree->openEvents == 0) {
      const RunEnd end = search_.visit();
      if (end == RunEnd::Halt) return End::Halted;
      (end == RunEnd::Complete ? estimate_.executions : estimate_.blocked) += node.weight;
      draw(node);
    }
    longest_ = std::max(longest_, search_.graphSize());
    while (search_.advance()) {
      next.offer({.weight = node.weight, .promise = promiseOf(search_.graphSize())},
                 [&](Node& child) {
                   child.subtree = std::make_shared<Subtree>(search_.encodeGraph());
                   child.blamed = random_.below(depth_) == 0 ? child.subtree : node.blamed;
                 });
    }
    return search_.isPaused() ? End::OutOfTime : End::Done;
  }

  // The more events are still to come, the more can branch.
  [[nodiscard]] double promiseOf(std::uint32_t events) const {
    return std::pow(1.0 + longest_ - std::min(longest_, events), 2);
  }

  void draw(const Node& node) {
    // The gaps between the places that it takes are geometric.
    const double miss = std::log1p(-node.weight / estimate_.runs());
    for (double place = 0;; place++) {
      place += std::floor(std::log(random_.fraction()) / miss);
      if (place >= kBranchesToDraw) return;
      drawn_[static_cast<std::size_t>(place)] = node.blamed;
    }
  }

  Explorer& search_;
  Random& random_;
  std::size_t population_;
  double deadline_;
  Estimate estimate_;
  std::vector<std::shared_ptr<const Subtree>> drawn_{kBranchesToDraw};
  std::uint32_t depth_ = 0;
  std::uint32_t longest_ = 0;
};

}  // namespace

// Walks with ever larger populations, and weighs each by its population.
EstimateResult estimateSize(Explorer& search, std::span<const Subtree> subtrees, double seconds,
                            std::uint64_t seed) {
  const double deadline = processorSeconds() + seconds;
  search.pauseWhen([deadline] { return processorSeconds() > deadline; });
  Random random(seed);
  EstimateResult result;
  double totalPopulation = 0;
  for (std::size_t population = kFirstPopulation; population >= kFirstPopulation;) {
    const double start = processorSeconds();
    Walk walk(search, random, population, deadline);
    const Walk::End end = walk.run(subtrees);
    result.hasHalted = end == Walk::End::Halted;
    if (end != Walk::End::Done) break;

    Estimate latest = walk.result();
    totalPopulation += static_cast<double>(population);
    if (result.estimate && !latest.isExact) {
      const double share = static_cast<double>(population) / totalPopulation;
      latest.executions = std::lerp(result.estimate->executions, latest.executions, share);
      latest.blocked = std::lerp(result.estimate->blocked, latest.blocked, share);
      if (share < 0.5) latest.branches = std::move(result.estimate->branches);
    }
    result.estimate = std::move(latest);
    if (result.estimate->isExact) break;
    // A larger population also goes deeper, so the next walk takes more than its share.
    const double room = (deadline - processorSeconds()) / (processorSeconds() - start + 1e-6);
    const double growth = std::clamp(0.6 * room, 0.0, 6.0);
    population = std::min(kMostPopulation, static_cast<std::size_t>(growth * population));
  }
  search.pauseWhen(nullptr);
  return result;
}

}  // namespace heddle
