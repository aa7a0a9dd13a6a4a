#include "explore/branches.hpp"

#include <algorithm>

#include "models/coherence.hpp"

namespace heddle {

void computeCausalPrefix(const Graph& graph, ThreadId thread, const Action& action, Outcome outcome,
                         View view) {
  views::copy(view, graph.causalPrefix(graph.latest(thread)), graph.width());
  if (action.kind == Kind::Read)
    views::join(view, graph.causalPrefix(outcome.source), graph.width());
  if (!graph.hasSymmetry()) return;
  const Stamp leader = graph.leaderOf(thread, graph.eventsOf(thread).size(), action);
  views::join(view, graph.causalPrefix(leader), graph.width());
}

void BranchFinder::find(const Graph& graph, const Event& event) {
  HEDDLE_DCHECK(event.step == graph.eventsOf(event.thread).size());
  graph_ = &graph;
  event_ = &event;
  if (event.revisited) {
    if (event.writes) findUpdateRevisits(event.source);
  } else if (event.action.kind == Kind::Read) {
    findReadBranches();
  } else if (event.action.kind == Kind::Store) {
    findStoreBranches();
  } else if (event.action.kind == Kind::Choice) {
    for (auto choice = static_cast<std::uint32_t>(event.action.operand); choice-- > 1;) {
      branches_.push({.outcome = {.choice = choice}});
    }
  }
}

void BranchFinder::expand(const Graph& graph, ThreadId thread, const Action& action,
                          Branch deferred) {
  HEDDLE_DCHECK(deferred.isDeferred && isAccess(action.kind));
  const Event event{.action = action, .step = graph.eventsOf(thread).size(), .thread = thread};
  graph_ = &graph;
  event_ = &event;
  if (action.kind == Kind::Read) {
    findUpdateRevisits(deferred.outcome.source);
  } else {
    causalPrefix_.resize(graph.width());
    computeCausalPrefix(graph, thread, action, {}, causalPrefix_.begin());
    findStoreRevisits(deferred.target, floorOf(event));
  }
  event_ = nullptr;
}

// The earliest coherence position that the event may read or follow.
std::uint32_t BranchFinder::floorOf(const Event& event) const {
  const Graph& graph = *graph_;
  const std::uint32_t floor = coherenceFloor(
      graph, event.action.location, graph.happensBefore(graph.before(event.thread, event.step)));
  const Stamp leader = graph.leaderOf(event.thread, event.step, event.action);
  if (leader == kInitial) return floor;
  return std::max(floor, graph.positionOf(graph[leader].writes ? leader : graph[leader].source));
}

void BranchFinder::findReadBranches() {
  const Graph& graph = *graph_;
  const Action& action = event_->action;
  const Stack<Stamp>& writes = graph.location(action.location).writes;
  const std::uint32_t floor = floorOf(*event_);
  for (std::uint32_t position = floor; position <= writes.size(); position++) {
    const Stamp source = graph.writeAt(action.location, position);
    const Value value = graph.valueOf(action.location, source);
    // A read that blocks on an old write is not canonical, so no revisit would ever wake it.
    if (!action.admits(value)) continue;
    const bool updates = action.writesOver(value);
    if (position < writes.size() && !(updates && graph[writes[position]].updates())) {
      branches_.push({.outcome = {.source = source}});
    }
    if (!updates) continue;
    if (action.weak) branches_.push({.outcome = {.source = source, .spurious = true}});
    if (writes.size() - floor > mostAtOnce_) {
      branches_.push({.outcome = {.source = source}, .isDeferred = true});
    } else {
      findUpdateRevisits(source);
    }
  }
}

void BranchFinder::findUpdateRevisits(Stamp source) {
  const Graph& graph = *graph_;
  const Action& action = event_->action;
  const Stack<Stamp>& writes = graph.location(action.location).writes;
  const std::uint32_t position = graph.positionOf(source);
  // Two updates cannot share a source, so a revisit must move or delete the one that has it.
  const bool isTaken = position < writes.size() && graph[writes[position]].updates();
  findTargets({.source = source}, isTaken ? writes[position] : kInitial);
  if (targets_.empty()) return;
  const Value written = applyUpdate(action.update, graph.valueOf(action.location, source),
                                    action.operand, action.size);
  for (const Stamp target : targets_) {
    if (floorOf(graph[target]) > position) continue;
    addRevisit({.source = source}, written, target, nextKept(position, target) > writes.size());
  }
}

void BranchFinder::findStoreBranches() {
  const Graph& graph = *graph_;
  const Action& action = event_->action;
  const Stack<Stamp>& writes = graph.location(action.location).writes;
  const std::uint32_t floor = floorOf(*event_);
  for (std::uint32_t position = floor; position < writes.size(); position++) {
    if (!graph[writes[position]].updates()) {
      branches_.push({.outcome = {.source = graph.writeAt(action.location, position)}});
    }
  }
  findTargets({}, kInitial);
  for (const Stamp target : targets_) {
    if (targets_.size() > mostAtOnce_) {
      branches_.push({.target = target, .isDeferred = true});
    } else {
      findStoreRevisits(target, floor);
    }
  }
}

void BranchFinder::findStoreRevisits(Stamp target, std::uint32_t floor) {
  const Graph& graph = *graph_;
  const Action& action = event_->action;
  const Stack<Stamp>& writes = graph.location(action.location).writes;
  // Both floors are set by events that stay, so the walk starts on a kept write.
  for (std::uint32_t position = std::max(floor, floorOf(graph[target]));
       position <= writes.size();) {
    const std::uint32_t next = nextKept(position, target);
    const bool isLast = next > writes.size();
    if (isLast || !graph[writes[next - 1]].updates()) {
      addRevisit({.source = graph.writeAt(action.location, position)}, action.operand, target,
                 isLast);
    }
    position = next;
  }
}

bool BranchFinder::isKept(Stamp write, Stamp target) {
  return write < target || views::holds(causalPrefix_.begin(), (*graph_)[write]);
}

// The position of the next write that a revisit of `target` keeps, or one past the last.
std::uint32_t BranchFinder::nextKept(std::uint32_t position, Stamp target) {
  const Stack<Stamp>& writes = graph_->location(event_->action.location).writes;
  while (position < writes.size() && !isKept(writes[position], target)) position++;
  return position + 1;
}

void BranchFinder::addRevisit(Outcome outcome, Value written, Stamp target, bool isLast) {
  const Action& read = (*graph_)[target].action;
  if (!read.admits(written) && !isLast) return;
  branches_.push({.outcome = outcome, .target = target});
  if (read.weak && read.writesOver(written)) {
    branches_.push({.outcome = outcome, .target = target, .targetSpurious = true});
  }
}

// A revisit deletes what is stamped after its target and is not in the new write's causal prefix.
// Many graphs are the same after that. The one in which the target and all the deleted events are
// canonical makes the revisit. That test does not depend on the target, so one backward scan
// finds all targets. A rival is an update that already reads this source. The revisit must move
// or delete it, so only targets that are stamped no later than it will do.
void BranchFinder::findTargets(Outcome outcome, Stamp rival) {
  const Graph& graph = *graph_;
  const LocationId location = event_->action.location;
  targets_.clear();
  const Stack<Stamp>& reads = graph.location(location).reads;
  if (reads.empty()) return;
  causalPrefix_.resize(graph.width());
  const View causalPrefix = causalPrefix_.begin();
  computeCausalPrefix(graph, event_->thread, event_->action, outcome, causalPrefix);
  if (rival != kInitial && views::holds(causalPrefix, graph[rival])) return;

  scan_++;
  std::uint32_t checked = graph.size();
  for (std::uint32_t index = reads.size(); index-- > 0;) {
    const Stamp read = reads[index];
    if (views::holds(causalPrefix, graph[read])) {
      index -= graph[read].precedingReads;
      continue;
    }
    while (checked > indexOf(read)) {
      const Event& deleted = graph[Stamp{--checked}];
      if (!views::holds(causalPrefix, deleted) && !isCanonical(deleted)) return;
    }
    if (read <= rival) targets_.push(read);
  }
}

// Whether the event is as a first run would add it, given the earlier events and the new write's
// causal prefix.
bool BranchFinder::isCanonical(const Event& event) {
  if (!event.maximal || event.pinned) return false;
  if (!event.accesses()) return true;
  const Graph& graph = *graph_;
  if (event.revisited && !views::holds(causalPrefix_.begin(), graph[event.source])) return false;

  const Stack<Stamp>& writes = graph.location(event.action.location).writes;
  const std::uint32_t position = event.writes ? event.position : graph.positionOf(event.source);
  if (position == writes.size()) return true;
  if (lastInPrefix_.size() < graph.locationLimit()) lastInPrefix_.resize(graph.locationLimit());
  LastInPrefix& last = lastInPrefix_[indexOf(event.action.location)];
  if (last.scan != scan_) {
    last = {.scan = scan_, .position = writes.size()};
    while (last.position > 0 &&
           !views::holds(causalPrefix_.begin(), graph[writes[last.position - 1]])) {
      last.position--;
    }
  }
  return position >= last.position;
}

}  // namespace heddle
