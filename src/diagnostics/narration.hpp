// Chooses the steps of an execution that are worth reading, and puts them into words.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "diagnostics/context.hpp"
#include "diagnostics/timeline.hpp"

namespace heddle::runtime {

// What a trace must keep when it is cut for length.
struct Focus {
  std::set<StepIndex> steps;
  std::set<ThreadId> threads;  // their last steps matter

  void add(const Point& point) {
    threads.insert(point.thread);
    add(point.traceStep);
  }
  void add(std::optional<StepIndex> step) {
    if (step) steps.insert(*step);
  }
};

using LineNumber = std::uint32_t;  // in a trace, from 1

class Narration {
 public:
  Narration(DiagnosticContext& context, const Timeline& timeline, const Focus& focus);

  // 0 for a step that is not shown.
  [[nodiscard]] LineNumber numberOf(StepIndex step) const;
  // "(3)". An event that is not shown is known by its thread.
  [[nodiscard]] std::string cite(Stamp event) const;

  // The point's own line. One that never took place gets a new last line, `text`.
  LineNumber include(const Point& point, std::string text);
  LineNumber append(const Point& point, std::string text);
  void remark(LineNumber line, const std::string& text);

  [[nodiscard]] report::Trace finish();

 private:
  [[nodiscard]] report::Picture drawPicture();
  [[nodiscard]] std::string tell(StepIndex step);
  [[nodiscard]] std::string tell(const Event& event);
  [[nodiscard]] std::string originOfFirstValue(const Event& read) const;

  DiagnosticContext& context_;
  Timeline timeline_;
  std::vector<StepIndex> worthTelling_;
  report::Trace trace_;
  std::map<StepIndex, LineNumber> lineOfStep_;
  std::map<Address, StepIndex> plainWrites_;  // the latest so far at each address
  std::uint64_t skippedAtEnd_ = 0;
};

}  // namespace heddle::runtime
