// The checked program as the workers see it: what it has learnt, and why a run halted.
#pragma once

#include <string>
#include "runtime/core/shared_state.hpp"
#include "workers/work.hpp"

namespace heddle::runtime {

// Enough to report a halt that cannot be replayed.
struct HaltReason {
  bool restarts = false;
  Verdict verdict = Verdict::Error;
  std::string message;
  CallStack stack;
};

// The runtime's side of sharing a search.
class CheckedProgram : public workers::SharedProgram {
 public:
  [[nodiscard]] std::string refinements() const override;
  void setRefinements(const std::string& refinements) override;
  [[nodiscard]] std::string notes() const override;
  void addNotes(const std::string& notes) override;
  [[nodiscard]] std::string haltReason() const override;

  // Reports the fault of the latest run, whose graph this is. Returns false, and reports nothing,
  // if it has learnt a refinement instead.
  virtual bool explain(Graph& graph) = 0;
  virtual void runWithTrace(Execution& execution) = 0;

 private:
  std::string lastAdded_;
};

}  // namespace heddle::runtime
