// Runs a program's threads against one execution graph.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "explore/execution.hpp"
#include "tpl/flow.hpp"
#include "tpl/step.hpp"

namespace heddle::tpl {

class Interpreter {
 public:
  // A loop's body makes events at most `unroll` times in a row, and a thread jumps back only during
  // its first `mostSteps` steps.
  Interpreter(const Source& source, std::uint64_t unroll, std::uint64_t mostSteps);

  // Returns whether every thread reached its end.
  bool run(Execution& execution);

  // Of the last run.
  [[nodiscard]] const std::optional<Step>& fault() const { return fault_; }
  // Of any run, or null.
  [[nodiscard]] const Instruction* cutLoop() const { return cutLoop_; }

 private:
  struct Loop {
    std::uint64_t iterations = 0;
    std::uint32_t events = 0;  // of the thread, when it last got there
  };

  struct State : ThreadState {
    std::uint64_t steps = 0;
    std::optional<std::uint32_t> awaited;  // which of a wait's values
    std::map<std::uint32_t, Loop> loops;   // by the instruction that they jump back to
    // The thread's states at loop heads since it last changed anything.
    std::set<std::pair<std::uint32_t, std::vector<std::uint8_t>>> idle;
  };

  // Each returns whether the thread can go on.
  bool step(std::uint32_t thread);
  bool perform(std::uint32_t thread, const Operation& operation);
  bool arrive(std::uint32_t thread);
  bool stop(std::uint32_t thread);
  [[nodiscard]] std::optional<std::uint32_t> choose(std::uint32_t thread, std::size_t choices);

  const Source& source_;
  Flow flow_;
  std::uint64_t unroll_;
  std::uint64_t mostSteps_;
  std::vector<std::vector<bool>> startsLoop_;  // by thread and instruction
  Execution* execution_ = nullptr;
  std::vector<State> states_;
  std::optional<Step> fault_;
  const Instruction* cutLoop_ = nullptr;
};

}  // namespace heddle::tpl
