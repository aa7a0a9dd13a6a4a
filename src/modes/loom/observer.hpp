// One search of a model: the program, with loom's own checks after each run.
#pragma once

#include <functional>

#include "explore/search.hpp"
#include "runtime/core/evidence.hpp"

namespace heddle::runtime::loom {

class Observer : public Program {
 public:
  // Called after each run that breaks no rule, with whether it was complete. False ends the search.
  using Visit = std::function<bool(bool)>;

  Observer(Program& program, Visit visit) : program_(program), visit_(std::move(visit)) {}

  [[nodiscard]] std::uint32_t roots() const override { return program_.roots(); }
  RunEnd run(Execution& execution) override;

  // Why it halted the search, if the program did not.
  [[nodiscard]] bool wasStopped() const { return wasStopped_; }
  [[nodiscard]] const std::string& exceededBound() const { return exceededBound_; }
  // Whether that bound is the one on branches, and not the one on threads.
  [[nodiscard]] bool exceedsBranches() const { return exceedsBranches_; }
  [[nodiscard]] const char* leakKeyword() const { return leakKeyword_; }

 private:
  Program& program_;
  Visit visit_;
  bool wasStopped_ = false;
  std::string exceededBound_;
  bool exceedsBranches_ = false;
  const char* leakKeyword_ = nullptr;
};

}  // namespace heddle::runtime::loom
