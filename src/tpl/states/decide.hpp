// Decides whether a TPL program is robust, by a search of its states under sequential consistency.
//
// Two reductions split the monitor (monitor.hpp), after the abstraction refinement of Clarke,
// Grumberg, Jha, Lu and Veith (CAV 2000):
// - A pass watches one location. That is sound because the monitor's bits for one location do not
//   depend on those of another. An excused stale load breaks that, so such locations join each
//   pass.
// - A value is tracked only once an alarm has depended on it. Untracked values only add alarms, so
//   a clean pass is a proof, and an alarm on one is checked again with the value tracked.
#pragma once

#include <optional>

#include "tpl/question.hpp"
#include "tpl/states/limits.hpp"
#include "tpl/step.hpp"

namespace heddle::tpl {

// A decision with neither a counterexample nor a limit is a proof.
struct Answer {
  std::optional<Counterexample> counterexample;
  std::optional<Limit> limit;
  std::uint64_t states = 0;  // in all passes together
};

// Only tests change these, so that small programs reach each stage.
struct Stages {
  // Edges that a pass may follow when it looks for a quick answer.
  std::uint64_t firstEffort = 50'000;
  bool mergesStates = true;
};

[[nodiscard]] Answer decide(const Source& source, Question question, Limits& limits,
                            Stages stages = {});

// The same with no reduction: one instruction at a time, and the whole monitor in each state.
[[nodiscard]] Answer decidePlainly(const Source& source, Question question, Limits& limits);

}  // namespace heddle::tpl
