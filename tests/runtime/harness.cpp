#include "harness.hpp"

#include "explore/search.hpp"
#include "runtime/memory/snapshots.hpp"
#include "runtime/reductions/symmetry.hpp"

namespace heddle::runtime {
namespace {

class Function : public Program {
 public:
  explicit Function(const Check& check) : check_(check) {}

  [[nodiscard]] std::uint32_t roots() const override { return 1; }

  RunEnd run(Execution& execution) override {
    machine.execution = &execution;
    machine.run++;
    RunOutcome& outcome = runOutcome() = {};
    runFromSnapshot();
    if (learnFromSymmetry()) outcome.restart = true;
    if (outcome.fault || outcome.restart) return RunEnd::Halt;
    for (const auto& thread : machine.threads) {
      if (machine.exists(*thread) && execution.stateOf(thread->id) != Execution::State::Ended)
        return RunEnd::Discarded;
    }
    check_.inspect();
    return RunEnd::Complete;
  }

 private:
  const Check& check_;
};

}  // namespace

Findings Check::run(void (*main)()) const {
  const MachineLifetime lifetime(settings);
  attach(machine.observers);
  const auto routine = [](void* function) -> void* {
    reinterpret_cast<void (*)()>(function)();
    return nullptr;
  };
  runStartUp(routine, reinterpret_cast<void*>(main), 0);

  Findings findings;
  if (!runOutcome().fault) {
    setFirstSnapshot();
    machine.concurrent = true;
    Function program(*this);
    for (;; findings.restarts++) {
      findings.executions = Search(program, settings.search).run().executions;
      if (!runOutcome().restart) break;
    }
  }
  if (runOutcome().fault) findings.verdict = runOutcome().fault->verdict;
  return findings;
}

}  // namespace heddle::runtime
