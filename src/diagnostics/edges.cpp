#include "diagnostics/edges.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>

namespace heddle::runtime {
namespace {

using Edge = report::Picture::Edge;
using Place = std::optional<std::uint32_t>;

// The events of other threads that `event` itself synchronises with, leaving out those that the
// rest imply. So an arrow may end at a fence, or start at the head of a release sequence.
std::vector<Stamp> synchronisersOf(const Graph& graph, const Event& event) {
  const ConstView now = graph.happensBefore(graph.stampOf(event));
  const ConstView before = graph.happensBefore(graph.before(event.thread, event.step));
  std::vector<Stamp> latest;
  for (std::uint32_t lane = 0; lane < graph.width(); lane++) {
    if (lane == indexOf(event.thread) || now[lane] <= before[lane]) continue;
    latest.push_back(graph.eventsOf(static_cast<ThreadId>(lane))[now[lane] - 1]);
  }
  std::vector<Stamp> direct;
  for (const Stamp stamp : latest) {
    const auto implies = [&](Stamp other) {
      return other != stamp && views::holds(graph.happensBefore(other), graph[stamp]);
    };
    if (std::ranges::none_of(latest, implies)) direct.push_back(stamp);
  }
  return direct;
}

class EdgeFinder {
 public:
  EdgeFinder(const DiagnosticContext& context, const Places& places)
      : context_(context), graph_(context.graph()), places_(places) {}

  std::vector<Edge> run(const Timeline& timeline) {
    for (const StepIndex index : timeline.steps) visit(index);
    for (const Timeline::StaleRead& stale : timeline.staleReads) {
      add(Edge::Kind::Misses, placeOf(stale.missed), placeOf(stale.read));
    }
    return std::move(edges_);
  }

 private:
  // An arrow whose end is not shown, such as the end of a thread or a wake-up within a signal,
  // leaves from the thread's step before it and arrives at the one after.
  struct Thread {
    Place last;
    std::vector<std::pair<Edge::Kind, Place>> arriving;
  };

  [[nodiscard]] Place placeOf(StepIndex step) const {
    const auto found = places_.find(step);
    return found == places_.end() ? Place() : found->second;
  }

  [[nodiscard]] Place placeOf(Stamp event) const {
    const std::optional<StepIndex> step = context_.stepOf(event);
    return step ? placeOf(*step) : Place();
  }

  void add(Edge::Kind kind, Place from, Place to) {
    if (!from || !to || from == to || !added_.emplace(kind, *from, *to).second) return;
    edges_.push_back({kind, *from, *to});
  }

  void visit(StepIndex index) {
    const TraceStep& step = context_.steps()[index];
    Thread& thread = threads_[step.thread];
    const Place place = placeOf(index);
    if (place) thread.last = place;
    if (const Event* event = context_.eventOf(index)) {
      visit(*event, step.address, thread);
    } else if (step.what == TraceStep::What::Read) {
      add(Edge::Kind::Plain, lastWrites_[step.address], place);
    } else if (step.what == TraceStep::What::Write) {
      lastWrites_[step.address] = plainWrites_[step.address] = place;
    }
    if (!place) return;
    for (const auto& [kind, from] : thread.arriving) add(kind, from, place);
    thread.arriving.clear();
  }

  void visit(const Event& event, Address address, Thread& thread) {
    const Stamp stamp = graph_.stampOf(event);
    const Place place = placeOf(stamp);
    departures_[stamp] = thread.last;
    if (event.writes) lastWrites_[address] = place;
    if (event.action.kind == Kind::Spawn) {
      threads_[event.action.otherThread()].arriving.emplace_back(Edge::Kind::Thread, place);
      return;
    }
    if (event.action.kind == Kind::Join) {
      return add(Edge::Kind::Thread, threads_[event.action.otherThread()].last, place);
    }
    const std::vector<Stamp> synchronisers = synchronisersOf(graph_, event);
    for (const Stamp other : synchronisers) {
      thread.arriving.emplace_back(Edge::Kind::Synchronises, departures_[other]);
    }
    // A library model's reads of its own state would tell the reader nothing.
    if (!event.reads() || !isProgramAccess(operationOf(event))) return;
    if (event.source == kInitial) {
      add(Edge::Kind::Plain, plainWrites_[address], place);
    } else if (std::ranges::count(synchronisers, event.source) == 0) {
      add(Edge::Kind::ReadsFrom, placeOf(event.source), place);
    }
  }

  const DiagnosticContext& context_;
  const Graph& graph_;
  const Places& places_;
  std::map<ThreadId, Thread> threads_;
  std::map<Stamp, Place> departures_;
  std::map<Address, Place> lastWrites_;
  std::map<Address, Place> plainWrites_;
  std::vector<Edge> edges_;
  // Many arrows can come to share their ends where steps are not shown.
  std::set<std::tuple<Edge::Kind, std::uint32_t, std::uint32_t>> added_;
};

}  // namespace

std::vector<Edge> findEdges(const DiagnosticContext& context, const Timeline& timeline,
                            const Places& places) {
  return EdgeFinder(context, places).run(timeline);
}

}  // namespace heddle::runtime
