// Collects what a check finds, as a result to print.
#pragma once

#include <memory>
#include <vector>

#include "explore/search.hpp"
#include "options/settings.hpp"
#include "report/result.hpp"
#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

class Symbolizer;

class Reporter {
 public:
  explicit Reporter(const Settings& settings);
  ~Reporter();

  // Whether addExecution should be called, which makes every run keep a record of its steps.
  [[nodiscard]] bool wantsExecutions() const;
  void addExecution(const Graph& graph, const RunRecord& run);
  // The search starts again, so the executions so far do not count.
  void forgetExecutions();
  // From now on, addFault lists the events of a bug's execution.
  void listFailingExecutions();
  // What the program printed in one execution, for a result that has no failing one.
  void setOutput(const std::string& output);

  // The user's declaration that covers either access of a race, if any.
  [[nodiscard]] std::optional<std::string> declarationOf(const Fault& race);

  // Must be called straight after the fault's run, since it uses regionAt.
  void addFault(const Fault& fault, const Graph& graph, const RunRecord& run);
  // A limit or a bound cut the search. A fault's verdict comes before this `incomplete`.
  // If all cuts are tolerated, the exit code is 0.
  void addCut(const std::string& message, const CallStack& stack, bool isTolerated = false);

  [[nodiscard]] bool hasBug() const;
  [[nodiscard]] const Point& lastFault() const;
  [[nodiscard]] UncaughtPanic lastPanic() const;
  void setLastFault(const Point& point);
  [[nodiscard]] report::SourcePosition positionOf(const CallStack& stack);
  [[nodiscard]] Symbolizer& symbolizer();
  // For a caller that words its own findings.
  [[nodiscard]] report::Result& result();

  [[nodiscard]] const report::Result& finish(const SearchResult& search,
                                             const std::vector<Assumption>& assumptions,
                                             double exploreSeconds);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace heddle::runtime
