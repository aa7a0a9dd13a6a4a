#include "analyses/robustness.hpp"

#include <algorithm>
#include <deque>
#include <queue>
#include <span>
#include <tuple>

#include "base/check.hpp"

namespace heddle::analyses {
namespace {

using LinkKind = Link::Kind;

// The links among a graph's first events. Only coherence and from-read lead to an earlier stamp.
class Precedence {
 public:
  Precedence(const Graph& graph, const std::vector<Standing>& standings, std::uint32_t events)
      : graph_(graph), standings_(standings), events_(events), hasTrustedRead_(graph.width()) {
    for (std::uint32_t index = 0; index < events; index++) addLinksOf(Stamp{index});
    std::ranges::sort(links_, {},
                      [](const Link& link) { return std::tuple(link.from, link.to, link.kind); });
  }

  // A topological order. It leaves out the events that are on a cycle or after one.
  [[nodiscard]] std::vector<Stamp> interleaving() const {
    std::vector<std::uint32_t> waits(events_);
    for (const Link& link : links_) waits[indexOf(link.to)]++;
    std::priority_queue<Stamp, std::vector<Stamp>, std::greater<>> ready;
    for (std::uint32_t index = 0; index < events_; index++) {
      if (waits[index] == 0) ready.push(Stamp{index});
    }
    std::vector<Stamp> order;
    while (!ready.empty()) {
      order.push_back(ready.top());
      ready.pop();
      for (const Link& link : linksFrom(order.back())) {
        if (--waits[indexOf(link.to)] == 0) ready.push(link.to);
      }
    }
    return order;
  }

  [[nodiscard]] bool hasCycle() const { return interleaving().size() < events_; }

  // Of the cycles from `start`, one with the fewest links that are not program order.
  [[nodiscard]] std::vector<Link> shortestCycle(Stamp start) const {
    std::vector<const Link*> arrivals(events_);
    std::deque<const Link*> frontier;
    for (Stamp at = start; arrivals[indexOf(start)] == nullptr;) {
      for (const Link& link : linksFrom(at)) {
        link.kind == LinkKind::ProgramOrder ? frontier.push_front(&link)
                                            : frontier.push_back(&link);
      }
      while (!frontier.empty() && arrivals[indexOf(frontier.front()->to)] != nullptr) {
        frontier.pop_front();
      }
      HEDDLE_CHECK(!frontier.empty());
      at = frontier.front()->to;
      arrivals[indexOf(at)] = frontier.front();
    }
    std::vector<Link> cycle{*arrivals[indexOf(start)]};
    while (cycle.back().from != start) cycle.push_back(*arrivals[indexOf(cycle.back().from)]);
    std::ranges::reverse(cycle);
    return cycle;
  }

 private:
  [[nodiscard]] std::span<const Link> linksFrom(Stamp stamp) const {
    return std::ranges::equal_range(links_, stamp, {}, &Link::from);
  }

  void add(LinkKind kind, Stamp from, Stamp to) {
    if (from != kInitial && to != kInitial) links_.push_back({kind, from, to});
  }

  void addLinksOf(Stamp stamp) {
    const Event& event = graph_[stamp];
    add(event.step > 0 ? LinkKind::ProgramOrder : LinkKind::Spawn,
        graph_.before(event.thread, event.step), stamp);
    if (event.action.kind == Kind::Join) add(LinkKind::Join, event.source, stamp);
    const Standing standing = standings_[indexOf(stamp)];
    if (standing == Standing::Excused) return;
    if (standing != Standing::Own && event.reads()) hasTrustedRead_[indexOf(event.thread)] = true;
    // A library may acquire by a fence, as Rust's Arc does.
    const bool mayBeLibrarys = event.action.kind == Kind::Fence
                                   ? hasTrustedRead_[indexOf(event.thread)]
                                   : standing != Standing::Own;
    if (mayBeLibrarys && acquires(event.order)) addAcquired(event);
    if (standing == Standing::Trusted || !event.accesses()) return;
    if (event.reads()) add(LinkKind::ReadsFrom, event.source, stamp);
    add(event.writes ? LinkKind::Coherence : LinkKind::FromRead, stamp, nextWrite(event, standing));
  }

  void addAcquired(const Event& event) {
    const Stamp stamp = graph_.stampOf(event);
    const ConstView seen = graph_.happensBefore(stamp);
    for (std::uint32_t lane = 0; lane < graph_.width(); lane++) {
      if (lane == indexOf(event.thread) || seen[lane] == 0) continue;
      add(LinkKind::Synchronises, graph_.before(static_cast<ThreadId>(lane), seen[lane]), stamp);
    }
  }

  // For a query, the first write that could have changed its answer.
  [[nodiscard]] Stamp nextWrite(const Event& access, Standing standing) const {
    const Stack<Stamp>& writes = graph_.location(access.action.location).writes;
    const Action& action = access.action;
    std::uint32_t position = access.writes ? access.position : graph_.positionOf(access.source);
    for (; position < writes.size(); position++) {
      const Stamp write = writes[position];
      if (indexOf(write) >= events_ || standings_[indexOf(write)] == Standing::Excused) continue;
      const Value value = graph_[write].value;
      if (standing == Standing::Own ||
          (action.update != Update::None ? action.writesOver(value)
                                         : value != graph_.valueRead(access))) {
        return write;
      }
    }
    return kInitial;
  }

  const Graph& graph_;
  const std::vector<Standing>& standings_;
  std::uint32_t events_;
  std::vector<bool> hasTrustedRead_;  // by thread, among the events so far
  std::vector<Link> links_;           // by the stamp that they leave
};

std::vector<Standing> standingsOf(const Graph& graph,
                                  const std::function<Standing(const Event&)>& standingOf) {
  std::vector<Standing> standings;
  std::vector<bool> isOwnLocation(graph.locationLimit());
  for (const Event& event : graph.events()) {
    const Standing asked = standingOf ? standingOf(event) : Standing::Own;
    standings.push_back(event.blocked ? Standing::Excused : asked);
    if (event.writes && standings.back() == Standing::Own)
      isOwnLocation[indexOf(event.action.location)] = true;
  }
  for (const Event& event : graph.events()) {
    Standing& standing = standings[indexOf(graph.stampOf(event))];
    if (standing == Standing::Excused || !event.accesses()) continue;
    if (isOwnLocation[indexOf(event.action.location)]) {
      standing = Standing::Own;
    } else if (standing == Standing::Query && event.writes) {
      standing = Standing::Trusted;
    }
  }
  return standings;
}

// Merges consecutive links that a reader would take as one.
std::vector<Link> shortened(const std::vector<Link>& cycle) {
  std::vector<Link> links;
  for (const Link& link : cycle) {
    const auto follows = [&](LinkKind kind) { return !links.empty() && links.back().kind == kind; };
    const bool continues = link.kind == LinkKind::ProgramOrder
                               ? follows(LinkKind::ProgramOrder) || follows(LinkKind::Spawn)
                               : link.kind == LinkKind::Coherence &&
                                     (follows(LinkKind::Coherence) || follows(LinkKind::FromRead));
    if (continues) {
      links.back().to = link.to;
    } else if (link.kind == LinkKind::Join && follows(LinkKind::ProgramOrder)) {
      links.back() = {LinkKind::Join, links.back().from, link.to};
    } else {
      links.push_back(link);
    }
  }
  return links;
}

Stamp staleWriteOf(const Graph& graph, const Event& access) {
  if (access.reads()) return access.source;
  for (std::uint32_t position = access.position - 1; position > 0; position--) {
    const Stamp earlier = graph.writeAt(access.action.location, position);
    if (earlier < graph.stampOf(access)) return earlier;
  }
  return kInitial;
}

}  // namespace

std::optional<Violation> RobustnessCheck::findViolation(
    const Graph& graph, const std::function<Standing(const Event&)>& standingOf) {
  if (interleaving_.allows(graph)) return std::nullopt;
  const std::vector<Standing> standings = standingsOf(graph, standingOf);
  if (!Precedence(graph, standings, graph.size()).hasCycle()) return std::nullopt;

  // Stamps extend program order and reads-from, so any first events are an execution too.
  std::uint32_t sound = 0;
  for (std::uint32_t cyclic = graph.size(); cyclic - sound > 1;) {
    const std::uint32_t middle = sound + (cyclic - sound) / 2;
    (Precedence(graph, standings, middle).hasCycle() ? cyclic : sound) = middle;
  }
  const Stamp access{sound};
  Violation violation{.access = access, .stale = staleWriteOf(graph, graph[access])};
  violation.cycle = shortened(Precedence(graph, standings, sound + 1).shortestCycle(access));
  violation.newer = violation.cycle.front().to;
  std::ranges::rotate(violation.cycle, violation.cycle.begin() + 1);

  std::vector<Step> needed(graph.width());
  views::join(needed.data(), graph.causalPrefix(violation.stale), graph.width());
  for (const Link& link : violation.cycle) {
    views::join(needed.data(), graph.causalPrefix(link.to), graph.width());
  }
  for (const Stamp stamp : Precedence(graph, standings, sound).interleaving()) {
    if (views::holds(needed.data(), graph[stamp])) violation.run.push_back(stamp);
  }
  violation.run.push_back(access);
  return violation;
}

}  // namespace heddle::analyses
