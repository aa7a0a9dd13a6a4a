// Judges each execution of a generated client.
#pragma once

#include <functional>
#include <memory>

#include "diagnostics/reporter.hpp"
#include "explore/search.hpp"

namespace heddle::runtime::lin {

class Judge {
 public:
  // `run` makes one run of the program, and does not judge it.
  explicit Judge(std::function<RunEnd(Execution&)> run);
  ~Judge();

  // After a complete run, which it passes if that had no client. It may make other runs, so the
  // program's memory is then no longer this one's. With Halt, runOutcome() says why.
  [[nodiscard]] RunEnd judge(const Graph& graph);
  // After the traced run of a fault: adds its client to the trace.
  void describe(const Fault& fault) const;
  // After the search: writes the clients if that is wanted, and says what was left out.
  void conclude(Reporter& reporter);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace heddle::runtime::lin
