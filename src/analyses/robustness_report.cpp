#include "analyses/robustness_report.hpp"

#include <fmt/core.h>

#include <array>

namespace heddle::analyses {
namespace {

class Explanation {
 public:
  Explanation(const Graph& graph, const Wording& wording) : graph_(graph), wording_(wording) {}

  void addTo(report::Finding& finding, const Violation& violation) const {
    const bool reads = graph_[violation.access].reads();
    const std::string thread = threadOf(violation.access);
    const std::string location = locationOf(violation.access);
    const std::string stale =
        violation.stale == kInitial ? "the initial value" : "the value of " + cite(violation.stale);
    finding.verdict = Verdict::NotRobust;
    finding.message = fmt::format("{} can {} a stale value of {}, where no interleaving lets it",
                                  thread, reads ? "read" : "overwrite", location);

    addLabel(finding, violation.access, (reads ? "reads " : "overwrites ") + stale);
    addLabel(finding, violation.newer, "has already replaced that");
    for (const Link& link : violation.cycle) {
      if (link.to != violation.access && link.to != violation.newer)
        addLabel(finding, link.to, "is on the cycle");
    }
    if (const std::uint32_t line = wording_.lineOf(violation.access); line != 0) {
      finding.trace.lines[line - 1].text +=
          fmt::format("  <- {} {}", reads ? "misses" : "lands before", cite(violation.newer));
    }

    std::string cycle = cite(violation.newer);
    for (const Link& link : violation.cycle) {
      constexpr std::array kNames = {"po", "spawn", "join", "rf", "sync", "mo", "fr"};
      const char* relation = kNames[static_cast<std::size_t>(link.kind)];
      cycle += fmt::format(" -{}-> {}", relation, cite(link.to));
      finding.cycle.push_back({relation, wording_.lineOf(link.from), wording_.lineOf(link.to)});
    }
    finding.why.push_back(fmt::format(
        "An interleaving would need each step of this cycle before the next: {}.", cycle));
    for (const Link& link : violation.cycle) finding.why.push_back(describe(link));
  }

 private:
  [[nodiscard]] std::string cite(Stamp stamp) const {
    const std::uint32_t line = wording_.lineOf(stamp);
    return line != 0 ? fmt::format("({})", line) : "a step of " + threadOf(stamp);
  }
  [[nodiscard]] std::string threadOf(Stamp stamp) const {
    return fmt::format("{}{}", wording_.threadPrefix, indexOf(graph_[stamp].thread));
  }
  [[nodiscard]] std::string locationOf(Stamp access) const {
    return fmt::format("`{}`", wording_.recordOf(graph_[access]).location);
  }

  void addLabel(report::Finding& finding, Stamp stamp, const std::string& act) const {
    const report::SourcePosition position = wording_.recordOf(graph_[stamp]).position;
    if (position.isKnown())
      finding.labels.push_back({position, threadOf(stamp) + " " + act, wording_.lineOf(stamp)});
  }

  [[nodiscard]] std::string describe(const Link& link) const {
    const std::string from = cite(link.from);
    const std::string to = cite(link.to);
    switch (link.kind) {
      case Link::Kind::ProgramOrder:
        return fmt::format("{} does {} before {}.", threadOf(link.from), from, to);
      case Link::Kind::Spawn:
        return fmt::format("{} starts the thread that does {}.", from, to);
      case Link::Kind::Join:
        return fmt::format("{} joins the thread that did {}.", to, from);
      case Link::Kind::ReadsFrom:
        return fmt::format("{} writes the value of {} that {} reads.", from, locationOf(link.to),
                           to);
      case Link::Kind::Synchronises:
        return fmt::format("{} happens before {}, through a library's synchronisation.", from, to);
      case Link::Kind::Coherence:
        return fmt::format("{} writes a value of {} that {} replaces.", from, locationOf(link.from),
                           to);
      case Link::Kind::FromRead:
        break;
    }
    return fmt::format("{} reads a value of {} that {} replaces.", from, locationOf(link.from), to);
  }

  const Graph& graph_;
  const Wording& wording_;
};

}  // namespace

void explainViolation(const Graph& graph, const Violation& violation, const Wording& wording,
                      report::Finding& finding) {
  Explanation(graph, wording).addTo(finding, violation);
}

}  // namespace heddle::analyses
