#include "modes/loom/observer.hpp"

#include <fmt/core.h>

#include "modes/loom/branches.hpp"
#include "modes/loom/model.hpp"
#include "report/text.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/machine.hpp"
#include "runtime/shims/libc/thread_storage.hpp"

namespace heddle::runtime::loom {
namespace {

std::string tooManyBranches() {
  return fmt::format("an execution has more than {} branches (max_branches, --max-branches)",
                     currentModel()->bounds.branches);
}

// Nothing if the execution is within the bound.
std::string tooManyThreads() {
  std::uint64_t threads = 0;
  for (const auto& thread : machine.threads) {
    if (thread->parent == kNoThread || !machine.exists(*thread)) continue;
    threads++;
    if (hasThreadLocals(thread->id))
      noteAssumption(
          {"loom-thread-locals", "each thread of a model has fresh copies of std's thread-locals"});
  }
  const std::uint64_t bound = currentModel()->bounds.threads;
  if (threads <= bound) return "";
  return fmt::format("an execution has more than {} (max_threads, --max-threads)",
                     report::counted(bound, "thread"));
}

}  // namespace

RunEnd Observer::run(Execution& execution) {
  const RunEnd end = program_.run(execution);
  if (end == RunEnd::Halt) {
    const RunOutcome& outcome = runOutcome();
    if (!outcome.restart && outcome.fault->verdict == Verdict::Livelock && hasStoppedAtYield()) {
      exceedsBranches_ = true;
      exceededBound_ = tooManyBranches();
    }
    return end;
  }
  if (execution.isRebuilding()) return end;
  if (hasTooManyBranches() && learnFromYields()) {
    runOutcome().restart = true;
    return RunEnd::Halt;
  }
  exceedsBranches_ = hasTooManyBranches();
  exceededBound_ = exceedsBranches_ ? tooManyBranches() : tooManyThreads();
  if (!exceededBound_.empty()) return RunEnd::Halt;
  if (std::optional<Leak> leak = end == RunEnd::Complete ? findTrackedLeak() : std::nullopt) {
    runOutcome().fault = std::move(leak->fault);
    leakKeyword_ = leak->keyword;
    return RunEnd::Halt;
  }
  wasStopped_ = !visit_(end == RunEnd::Complete);
  return wasStopped_ ? RunEnd::Halt : end;
}

}  // namespace heddle::runtime::loom
