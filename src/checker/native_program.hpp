// The compiled program as the search sees it: makes one run at a time, and judges how each ends.
#pragma once

#include "diagnostics/reporter.hpp"
#include "modes/lin/judge.hpp"
#include "runtime/core/checked_program.hpp"

namespace heddle::runtime {

class NativeProgram : public CheckedProgram {
 public:
  explicit NativeProgram(Reporter& reporter)
      : reporter_(reporter), listsExecutions_(reporter.wantsExecutions()) {}

  [[nodiscard]] std::uint32_t roots() const override { return 1; }
  RunEnd run(Execution& execution) override;
  bool explain(Graph& graph) override;
  void runWithTrace(Execution& execution) override;
  void afterFork() override;

  void concludeClients() { clients_.conclude(reporter_); }

 private:
  RunEnd runOnce(Execution& execution, bool tracing);
  static RunEnd conclude();

  Reporter& reporter_;
  Execution replay_;
  lin::Judge clients_{[this](Execution& execution) { return runOnce(execution, false); }};
  bool listsExecutions_;
  bool wantsOutput_ = machine.settings.showOutput;
};

}  // namespace heddle::runtime
