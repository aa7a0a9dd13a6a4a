#include "tpl/states/merged_graph.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace heddle::tpl {

MergedGraph::MergedGraph(Moves& moves, Labels& labels, Limits& limits)
    : moves_(moves),
      labels_(labels),
      limits_(limits),
      threads_(moves.threadCount()),
      row_(1 + 2 * threads_),
      nodes_(row_.size() * sizeof(std::uint32_t), limits),
      abstraction_(moves.contentsOf(0).size(), row_.size() - 1, labels, limits) {
  const std::vector<std::uint32_t> locals = begin(moves, labels);
  hasFault_ = locals.empty();
  if (hasFault_) return;
  for (std::size_t thread = 0; thread < locals.size(); thread++) {
    row_[1 + thread] = shapeOf(locals[thread]).first;
    records_.push(intern({locals[thread]}));
  }
  nodes_.intern(row_.data());
  records_.push(kNone);
  abstraction_.begin(start().label, blockOf(0));
}

void MergedGraph::findSuccessors(std::uint32_t node) {
  nodes_.copy(node, row_.data());
  const std::uint32_t memory = row_[0];
  successors_.clear();
  targetRows_.clear();
  for (std::uint32_t thread = 0; thread < threads_; thread++) {
    const std::uint32_t set = recordOf(node)[thread];
    const Range range = bundled_.get(set, memory, [&] { return bundle(set, memory); });
    for (std::uint32_t index = range.first; index < range.first + range.count; index++) {
      const Bundle& next = bundles_[index];
      successors_.push_back({index, thread, next.shape});
      if (next.shape == kNone) continue;
      const auto target = targetRows_.insert(targetRows_.end(), row_.begin(), row_.end());
      target[0] = next.memory;
      target[1 + thread] = next.shape;
      const auto changed = target + 1 + threads_;
      for (std::uint32_t other = 0; other < threads_ && next.memory != memory; other++) {
        changed[other] |= next.touches.writes & shapeOf(row_[1 + other]).second;
      }
      changed[thread] &= next.origins & ~next.touches.all();
    }
  }
  targets_.resize(targetRows_.size() / row_.size());
  nodes_.internAll(targetRows_.data(), targets_);
  auto target = targets_.begin();
  for (Successor& successor : successors_) {
    if (successor.node == kNone) continue;
    successor.node = *target++;
    __builtin_prefetch(&records_.reach((successor.node + 1UL) * (threads_ + 1) - 1, kNone));
  }
}

bool MergedGraph::saturate(std::uint64_t mostNodes) {
  for (; !work_.empty() && !hasFault_; work_.pop_front()) {
    if (mostNodes-- == 0) return false;
    const std::uint32_t node = work_.front();
    isQueued_[node] = false;
    findSuccessors(node);
    for (const Successor next : successors_) {
      abstraction_.link(blockOf(node), bundles_[next.bundle].label, blockOf(next.node));
      if (next.node == kNone || !handOn(node, next)) continue;
      if (next.node == isQueued_.size()) isQueued_.push_back(false);
      if (!isQueued_[next.node]) work_.push_back(next.node);
      isQueued_[next.node] = true;
    }
  }
  return true;
}

bool MergedGraph::handOn(std::uint32_t node, Successor successor) {
  bool hasGrown = false;
  for (std::uint32_t thread = 0; thread < threads_; thread++) {
    const std::uint32_t added =
        thread == successor.thread ? bundles_[successor.bundle].set : recordOf(node)[thread];
    std::uint32_t& set = recordOf(successor.node)[thread];
    const std::uint32_t grown = set == kNone ? added : unite(set, added);
    hasGrown |= std::exchange(set, grown) != grown;
  }
  return hasGrown;
}

std::uint32_t MergedGraph::blockOf(std::uint32_t node) {
  if (node == kNone) return kNone;
  std::uint32_t& block = recordOf(node)[threads_];
  if (block != kNone) return block;
  nodes_.copy(node, row_.data());
  for (std::uint32_t thread = 0; thread < threads_; thread++) {
    row_[1 + thread] = moves_[row_[1 + thread]].instruction;
  }
  return block = abstraction_.blockOf(moves_.contentsOf(row_[0]), std::span(row_).subspan(1));
}

void MergedGraph::expand(std::uint32_t node, std::vector<Edge>& edges) {
  findSuccessors(node);
  for (const Successor next : successors_)
    edges.push_back({bundles_[next.bundle].label, next.node});
}

MergedGraph::Range MergedGraph::bundle(std::uint32_t set, std::uint32_t memory) {
  struct Members {
    Touches touches;
    std::vector<Label> labels;
    Locals locals;
  };

  std::vector<Move> moves;
  for (const std::uint32_t local : *sets_[set]) moves_.list(local, memory, moves);
  limits_.spend(moves.size() * sizeof(Move));
  std::map<std::tuple<Label, std::uint32_t, std::uint32_t>, Members> groups;
  for (const Move& move : moves) {
    hasFault_ |= move.hasFault;
    const std::uint32_t shape = move.local == kNone ? kNone : shapeOf(move.local).first;
    Members& members = groups[{outlineOf(move.label), shape, move.memory}];
    members.touches = move.touches;
    if (members.labels.empty() || members.labels.back() != move.label) {
      members.labels.push_back(move.label);
    }
    members.locals.push_back(move.local);
  }

  const Range range{static_cast<std::uint32_t>(bundles_.size()),
                    static_cast<std::uint32_t>(groups.size())};
  for (auto& [key, members] : groups) {
    const auto [outline, shape, after] = key;
    bundles_.push({unite(members.labels), shape, after, shape == kNone ? 0 : shapeOf(shape).second,
                   members.touches, intern(std::move(members.locals))});
  }
  return range;
}

std::pair<std::uint32_t, Mask> MergedGraph::shapeOf(std::uint32_t local) {
  return shapes_.get(local, 0, [&] { return moves_.withoutLoadedValues(local); });
}

// The same steps, telling only whether they expect any value. A CAS that expects none fails on
// every stale write, so no union with others would cover it.
Label MergedGraph::outlineOf(Label label) {
  return outlines_.get(indexOf(label), 0, [&] {
    return labels_.rewrite(label, [](Step& step) { step.expected = step.expected.any() ? 1 : 0; });
  });
}

// Joins labels that differ only in the values that they expect. A monitor finds a fault in the
// result if it finds one in any of them, and otherwise it cannot tell them apart.
Label MergedGraph::unite(const std::vector<Label>& labels) {
  if (labels.size() == 1) return labels[0];
  std::vector<Step> united = labels_.stepsOf(labels[0]);
  for (const Label label : labels) {
    const std::vector<Step> steps = labels_.stepsOf(label);
    for (std::size_t index = 0; index < steps.size(); index++) {
      united[index].expected |= steps[index].expected;
    }
  }
  return labels_.append(Label::Empty, united);
}

std::uint32_t MergedGraph::unite(std::uint32_t first, std::uint32_t second) {
  if (first == second) return first;
  return unions_.get(first, second, [&] {
    Locals both;
    std::ranges::set_union(*sets_[first], *sets_[second], std::back_inserter(both));
    return intern(std::move(both));
  });
}

std::uint32_t MergedGraph::intern(Locals locals) {
  limits_.spend(locals.size() * sizeof(std::uint32_t));
  if (!std::ranges::is_sorted(locals)) std::ranges::sort(locals);
  locals.erase(std::unique(locals.begin(), locals.end()), locals.end());
  const auto [entry, isNew] = setNumbers_.try_emplace(std::move(locals), sets_.size());
  if (isNew) sets_.push_back(&entry->first);
  return entry->second;
}

}  // namespace heddle::tpl
