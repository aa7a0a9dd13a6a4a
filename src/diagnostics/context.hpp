// What a diagnostic needs to know of one execution: where each step took place in the source, and
// on which object.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "diagnostics/names.hpp"
#include "diagnostics/symbolizer.hpp"
#include "graph/graph.hpp"
#include "report/result.hpp"
#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// A position in RunRecord::steps.
using StepIndex = std::size_t;

[[nodiscard]] inline Operation operationOf(const Event& event) {
  return static_cast<Operation>(event.action.tag);
}
[[nodiscard]] inline std::string nameOf(ThreadId thread) {
  return report::threadTitle(indexOf(thread), "");
}

// Valid only until the next run, since names come from regionAt.
class DiagnosticContext {
 public:
  DiagnosticContext(const Graph& graph, const RunRecord& run, Symbolizer& symbolizer);

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const std::vector<TraceStep>& steps() const { return run_.steps; }
  [[nodiscard]] const std::vector<Delay>& delays() const { return run_.delays; }
  [[nodiscard]] const std::optional<ClientTrace>& client() const { return run_.client; }
  [[nodiscard]] Namer& names() { return names_; }
  // A trace that is made from this context then comes with a picture of the whole execution.
  void askForPicture() { wantsPicture_ = true; }
  [[nodiscard]] bool wantsPicture() const { return wantsPicture_; }

  // The graph may have events that the run never reached, and the run may have steps whose events
  // were retracted.
  [[nodiscard]] std::optional<StepIndex> stepOf(Stamp event) const;
  [[nodiscard]] const Event* eventOf(StepIndex step) const;
  [[nodiscard]] std::optional<StepIndex> allocationOf(const Region& region) const;
  [[nodiscard]] std::optional<StepIndex> freeOf(const Region& region) const;
  [[nodiscard]] Point pointOf(StepIndex step) const;
  [[nodiscard]] Stamp spawnOf(ThreadId thread) const {
    return indexOf(thread) < graph_.width() ? graph_.before(thread, 0) : kInitial;
  }
  // The step by which a thread that sleeps at `sleep` joined a queue. It names the object.
  [[nodiscard]] std::optional<StepIndex> enqueueingBefore(Stamp sleep) const;

  [[nodiscard]] report::SourcePosition positionOf(const CallStack& stack);
  [[nodiscard]] report::SourcePosition positionOf(Stamp event);
  [[nodiscard]] report::StackTrace stackOf(std::string role, const Point& point);
  [[nodiscard]] bool isBookkeeping(StepIndex step) const {
    return symbolizer_.isBookkeeping(steps()[step].stack);
  }
  // The library function within which the step lies, unless the step is all that it stands for.
  [[nodiscard]] std::string libraryCallOf(StepIndex step);
  [[nodiscard]] std::string functionOf(ThreadId thread);
  [[nodiscard]] std::string locationOf(const Event& access);
  // The lock, condition variable or other library object that an event at `address` belongs to.
  [[nodiscard]] std::string objectAt(Address address);
  // "a 24-byte heap block, allocated by T1 at list.c:12".
  [[nodiscard]] std::string describe(const Region& region);

  [[nodiscard]] report::EventRecord recordOf(const Event& event);
  [[nodiscard]] report::ExecutionRecord record();

 private:
  void complete(const Event& event, report::EventRecord& record);

  const Graph& graph_;
  const RunRecord& run_;
  Symbolizer& symbolizer_;
  Namer names_;
  std::vector<std::optional<StepIndex>> stepOfEvent_;
  std::map<LocationId, Address> addressOfLocation_;
  std::map<Address, StepIndex> allocations_;
  std::map<Address, StepIndex> frees_;
  bool wantsPicture_ = false;
};

}  // namespace heddle::runtime
