// One pass in stamp order, which mirrors how Graph computes happens-before, with the cheapest
// path in place of each vector clock.
#include "diagnostics/synchronisation.hpp"

#include <algorithm>
#include <limits>

#include "diagnostics/context.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

struct Path {
  std::uint32_t cost = kNone;  // orders to strengthen
  std::uint32_t lastLink = kNone;
  WeakLink open;  // while the path is between a write and its acquisition

  [[nodiscard]] bool exists() const { return cost != kNone; }
};

void keepCheaper(Path& best, const Path& other) {
  if (other.cost < best.cost) best = other;
}

// The orders in a library's model, and those of declared races, are not the user's to change.
bool canStrengthen(const Event& event) {
  return operationOf(event) == Operation::Atomic && event.order != Order::Plain;
}

class PathFinder {
 public:
  explicit PathFinder(const Graph& graph)
      : graph_(graph), ordered_(graph.size()), released_(graph.size()), unfenced_(graph.width()) {}

  std::vector<WeakLink> run(ThreadId thread, Step first, Stamp target) {
    for (std::uint32_t index = 0; index <= indexOf(target); index++) {
      const Event& event = graph_[Stamp{index}];
      ordered_[index] =
          event.thread == thread && event.step >= first ? Path{.cost = 0} : arriveAt(event);
      if (event.writes) released_[index] = leaveBy(event);
    }
    std::vector<WeakLink> result;
    for (std::uint32_t at = ordered_[indexOf(target)].lastLink; at != kNone;
         at = links_[at].previous) {
      result.push_back(links_[at].link);
    }
    std::ranges::reverse(result);
    return result;
  }

 private:
  struct Link {
    WeakLink link;
    std::uint32_t previous;
  };

  static Path at(const std::vector<Path>& paths, Stamp stamp) {
    return stamp == kInitial ? Path{} : paths[indexOf(stamp)];
  }

  Path close(Path path) {
    if (path.open.needsRelease || path.open.needsAcquire) {
      links_.push_back({path.open, path.lastLink});
      path.lastLink = static_cast<std::uint32_t>(links_.size() - 1);
    }
    path.open = {};
    return path;
  }

  Path arriveAt(const Event& event) {
    Path best = at(ordered_, graph_.before(event.thread, event.step));
    Path& unfenced = unfenced_[indexOf(event.thread)];
    if (event.action.kind == Kind::Join) keepCheaper(best, at(ordered_, event.source));
    if (event.action.kind == Kind::Fence && acquires(event.order))
      keepCheaper(best, close(unfenced));
    if (!event.reads() || event.order == Order::Plain) return best;

    Path seen = at(released_, event.source);
    if (!seen.exists()) return best;
    seen.open.read = graph_.stampOf(event);
    keepCheaper(unfenced, seen);
    if (!graph_.isAcquire(event)) {
      if (!canStrengthen(event)) return best;
      seen.cost++;
      seen.open.needsAcquire = true;
    }
    return seen.cost < best.cost ? close(seen) : best;
  }

  Path leaveBy(const Event& write) {
    const Stamp stamp = graph_.stampOf(write);
    Path best;
    if (write.releaseFence != 0 && write.order != Order::Plain) {
      best = at(ordered_, graph_.eventsOf(write.thread)[write.releaseFence - 1]);
    }
    Path own = ordered_[indexOf(stamp)];
    if (graph_.isRelease(write)) {
      keepCheaper(best, own);
    } else if (own.exists() && canStrengthen(write)) {
      own.cost++;
      own.open.needsRelease = true;
      keepCheaper(best, own);
    }
    best.open.write = stamp;
    if (write.reads()) keepCheaper(best, at(released_, write.source));  // a release sequence
    return best;
  }

  const Graph& graph_;
  std::vector<Path> ordered_;   // by stamp: to the event
  std::vector<Path> released_;  // by stamp: to whoever acquires from the write
  std::vector<Path> unfenced_;  // by thread: to its next acquire fence
  std::vector<Link> links_;
};

}  // namespace

std::vector<WeakLink> findWeakLinks(const Graph& graph, ThreadId thread, Step first, Stamp target) {
  if (indexOf(target) >= graph.size()) return {};
  return PathFinder(graph).run(thread, first, target);
}

}  // namespace heddle::runtime
