// Puts the faults of one execution into words.
#pragma once

#include "analyses/robustness.hpp"
#include "report/result.hpp"
#include "tpl/events.hpp"

namespace heddle::tpl {

[[nodiscard]] inline report::SourcePosition placeIn(const std::string& file, Position position) {
  return {file, position.line, position.column};
}

class Narrator {
 public:
  Narrator(const Source& source, const std::string& file, const Graph& graph)
      : source_(source), file_(file), graph_(graph) {}

  [[nodiscard]] report::ExecutionRecord record() const;

  // An assertion or a division by zero, after all of the graph.
  [[nodiscard]] report::Finding localFault(const Step& step);
  [[nodiscard]] report::Finding race(const Event& earlier, const Event& later);
  [[nodiscard]] report::Finding violation(const analyses::Violation& violation);
  // Where the violation's access is a load whose value `use` depends on, after all of the graph.
  [[nodiscard]] report::Finding taintedUse(const analyses::Violation& violation, const Step& use);

 private:
  void complete(const Event& event, report::EventRecord& record) const;
  // The trace of the first `count` events. It shows the last ones, and the `important` ones
  // wherever they are.
  [[nodiscard]] report::Trace tell(std::size_t count, const std::vector<Stamp>& important);
  [[nodiscard]] bool isWorthTelling(const Event& event) const;
  [[nodiscard]] report::Trace::Line describe(const Event& event) const;
  // Adds the step as the trace's last line, and as the finding's first label.
  void endWith(report::Finding& finding, const Step& step, const std::string& act) const;
  [[nodiscard]] std::uint32_t lineOf(Stamp stamp) const {
    return stamp == kInitial ? 0 : lines_[indexOf(stamp)];
  }

  const Source& source_;
  const std::string& file_;
  const Graph& graph_;
  std::vector<std::uint32_t> lines_;  // in the trace, by stamp; 0 for an event that it leaves out
};

}  // namespace heddle::tpl
