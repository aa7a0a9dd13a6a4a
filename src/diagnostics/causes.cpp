#include "diagnostics/causes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

namespace heddle::runtime {
namespace {

// How C, C++, the GNU built-ins and Rust write the orders from Relaxed to AcqRel.
using Spelling = std::array<std::string_view, 4>;
constexpr std::array<Spelling, 4> kSpellings = {{
    {"memory_order_relaxed", "memory_order_acquire", "memory_order_release",
     "memory_order_acq_rel"},
    {"memory_order::relaxed", "memory_order::acquire", "memory_order::release",
     "memory_order::acq_rel"},
    {"__ATOMIC_RELAXED", "__ATOMIC_ACQUIRE", "__ATOMIC_RELEASE", "__ATOMIC_ACQ_REL"},
    {"Relaxed", "Acquire", "Release", "AcqRel"},
}};

std::string_view spell(const Spelling& spelling, Order order) {
  return spelling[static_cast<std::size_t>(order) - static_cast<std::size_t>(Order::Relaxed)];
}

struct Strengthening {
  const Event* event;
  report::SourcePosition position;
  Order order;
  std::set<std::string> citations;
};

// One source line may be both ends of a link, as a reference count's decrement is.
void strengthen(std::vector<Strengthening>& changes, DiagnosticContext& context,
                const Narration& narration, Stamp stamp, Order wanted) {
  const Event& event = context.graph()[stamp];
  const report::SourcePosition position = context.positionOf(stamp);
  auto change = std::ranges::find_if(changes, [&](const Strengthening& other) {
    return other.event == &event || (position.isKnown() && other.position == position &&
                                     other.event->writes == event.writes);
  });
  if (change == changes.end()) change = changes.insert(change, {&event, position, event.order});
  change->citations.insert(narration.cite(stamp));
  const bool isAlone = change->order == Order::Relaxed || change->order == wanted;
  change->order = isAlone ? wanted : Order::AcqRel;
}

// Suggests an edit only where the line leaves no doubt about which word to change.
std::optional<report::Edit> editFor(const Strengthening& change) {
  const std::optional<std::string> line = readLine(change.position);
  if (!line) return {};
  const Event& event = *change.event;
  const bool hasTwoOrders = event.action.condition != Test::Always;
  for (const Spelling& spelling : kSpellings) {
    const std::string_view old = spell(spelling, event.order);
    const std::size_t first = line->find(old, std::max(change.position.column, 1U) - 1);
    if (first == std::string::npos) continue;
    const std::size_t last = line->rfind(old);
    const bool bothAlike = hasTwoOrders && event.action.order == event.action.failure;
    if ((first != last) != bothAlike) return {};
    std::string after = *line;
    after.replace(event.writes ? first : last, old.size(), spell(spelling, change.order));
    return report::Edit{.position = change.position, .before = *line, .after = after};
  }
  return {};
}

std::string explainLink(const Graph& graph, const Narration& narration, const WeakLink& link) {
  const std::string read = narration.cite(link.read);
  const std::string write = narration.cite(link.write);
  std::string text = fmt::format(
      "{} saw {} {}, but that orders nothing unless the write releases and the read acquires.",
      read, graph[link.read].source == link.write ? "the value of" : "an update of", write);
  const auto orderOf = [&](Stamp event) { return report::nameOf(graph[event].order); };

  if (link.needsRelease) {
    text += fmt::format(" {} is {}, with no release fence before it.", write, orderOf(link.write));
  }
  if (link.needsAcquire) {
    text += fmt::format(" {} is {}, with no acquire fence after it.", read, orderOf(link.read));
  }
  return text;
}

// The first event of the point's thread that is not before it.
Step firstStepFrom(const DiagnosticContext& context, const Point& point) {
  if (const Event* own = point.traceStep ? context.eventOf(*point.traceStep) : nullptr)
    return own->step;
  if (indexOf(point.after) >= context.graph().size()) return 0;
  const Event& previous = context.graph()[point.after];
  return previous.thread == point.thread ? previous.step + 1 : 0;
}

bool hasWeakOrders(const Graph& graph) {
  const auto isWeak = [](const Event& event) {
    return event.accesses() && operationOf(event) == Operation::Atomic &&
           event.order != Order::SeqCst;
  };
  const auto spawns = [](const Event& event) { return event.action.kind == Kind::Spawn; };
  return std::ranges::any_of(graph.events(), isWeak) && std::ranges::any_of(graph.events(), spawns);
}

}  // namespace

Cause Cause::ofRace(const DiagnosticContext& context, const Point& earlier, const Point& later) {
  Cause cause;
  cause.links_ =
      findWeakLinks(context.graph(), earlier.thread, firstStepFrom(context, earlier), later.after);
  return cause;
}

Cause Cause::ofOutcome(const DiagnosticContext& context, const Timeline& timeline,
                       const std::vector<Point>& points) {
  const Graph& graph = context.graph();
  Cause cause;
  cause.isInterleaving_ = timeline.isInterleaving;
  for (const Timeline::StaleRead& stale : timeline.staleReads) {
    const Event& read = graph[stale.read];
    const bool leadsThere = std::ranges::any_of(points, [&](const Point& point) {
      return indexOf(point.after) < graph.size() &&
             views::holds(graph.causalPrefix(point.after), read);
    });
    if (leadsThere && isProgramAccess(operationOf(read))) cause.stale_ = stale;
  }
  if (cause.stale_) {
    const Event& missed = graph[cause.stale_->missed];
    const Event& read = graph[cause.stale_->read];
    cause.links_ =
        findWeakLinks(graph, missed.thread, missed.step, graph.before(read.thread, read.step));
  }
  return cause;
}

void Cause::addTo(Focus& focus, const DiagnosticContext& context) const {
  for (const WeakLink& link : links_) {
    focus.add(context.stepOf(link.write));
    focus.add(context.stepOf(link.read));
  }
  if (stale_) {
    focus.add(context.stepOf(stale_->read));
    focus.add(context.stepOf(stale_->missed));
  }
}

void Cause::explainLinks(DiagnosticContext& context, const Narration& narration,
                         report::Finding& finding) const {
  std::vector<Strengthening> changes;
  for (const WeakLink& link : links_) {
    finding.why.push_back(explainLink(context.graph(), narration, link));
    if (link.needsRelease) strengthen(changes, context, narration, link.write, Order::Release);
    if (link.needsAcquire) strengthen(changes, context, narration, link.read, Order::Acquire);
  }
  std::vector<std::string> wishes;
  for (const Strengthening& change : changes) {
    const Event& event = *change.event;
    const bool failed = event.action.update != Update::None && !event.writes;
    wishes.push_back(fmt::format("{}{} {}", failed ? "the failure order of " : "",
                                 fmt::join(change.citations, " and "),
                                 report::nameOf(change.order)));
    if (const std::optional<report::Edit> edit = editFor(change)) finding.edits.push_back(*edit);
  }
  std::ranges::sort(finding.edits, {}, [](const report::Edit& edit) {
    return std::tie(edit.position.file, edit.position.line);
  });
  // Suggest all the edits or none, since a part of them would not remove the bug.
  if (finding.edits.size() < changes.size()) finding.edits.clear();
  finding.help = fmt::format("make {}, then check again", fmt::join(wishes, " and "));
}

void Cause::explainRace(DiagnosticContext& context, const Narration& narration, LineNumber earlier,
                        LineNumber later, report::Finding& finding) const {
  if (links_.empty()) {
    finding.why.push_back(fmt::format(
        "No lock, join or release/acquire pair leads from ({}) to ({}), so they can run at once.",
        earlier, later));
    return;
  }
  explainLinks(context, narration, finding);
  finding.why.push_back(fmt::format("So ({}) does not happen before ({}).", earlier, later));
}

void Cause::explainOutcome(DiagnosticContext& context, const Narration& narration,
                           report::Finding& finding) const {
  if (!stale_) {
    if (isInterleaving_ && hasWeakOrders(context.graph())) {
      finding.why.emplace_back(
          "Every load here saw the latest store, so stronger memory orders would not prevent "
          "this.");
    }
    return;
  }
  const std::string read = narration.cite(stale_->read);
  const std::string missed = narration.cite(stale_->missed);
  finding.why.push_back(fmt::format(
      "{0} read an old value of `{1}`. It may miss {2}, because {2} does not happen before it.",
      read, context.locationOf(context.graph()[stale_->read]), missed));
  if (!links_.empty()) {
    explainLinks(context, narration, finding);
    return;
  }
  finding.why.emplace_back(
      "No interleaving of the threads gives these values, but weak memory does.");
  finding.help =
      "where a thread stores to one variable and then loads another, release and acquire are not "
      "enough: make those accesses seq_cst in each thread, or put a seq_cst fence between them";
}

}  // namespace heddle::runtime
