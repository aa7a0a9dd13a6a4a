// Judges a finished run: full, deadlocked, failed or non-terminating.
#include <fmt/format.h>

#include <bit>

#include "protocol/search.hpp"
#include "protocol/snapshot.hpp"

namespace heddle::protocol {

RunEnd Search::conclude() {
  if (trouble()) return RunEnd::Halt;
  const ExecutionKind outcome = judge();
  const bool halts = outcome == ExecutionKind::blocked
                         ? stopsAtDeadlock_
                         : outcome != ExecutionKind::full && stopsAtError_;
  // A process that the search never needs to run again could hide that it is not deterministic.
  constexpr std::uint64_t kAlwaysAudited = 256;
  runs_++;
  if (runs_ <= kAlwaysAudited || std::has_single_bit(runs_) || halts) machine_.audit(graph_);
  if (trouble()) return RunEnd::Halt;

  tally_.outcomes[static_cast<std::size_t>(outcome)]++;
  const Snapshot snapshot(machine_, graph_);
  for (ProcessId process = 0; outcome == ExecutionKind::blocked && process < graph_.processes();
       process++) {
    if (machine_.findDeadlock(graph_, process) == nullptr) continue;
    observers_.tell(&Observer::on_thread_blocked, snapshot, process);
  }
  observers_.tell(&Observer::on_execution, snapshot, outcome);
  if (outcome != ExecutionKind::full && onFailure_) onFailure_(problem_);
  if (halts) return RunEnd::Halt;
  const bool isComplete = outcome == ExecutionKind::full || outcome == ExecutionKind::blocked;
  return isComplete ? RunEnd::Complete : RunEnd::Discarded;
}

ExecutionKind Search::judge() {
  const bool isCut = findError(/*isNontermination=*/true);
  tally_.wasCut = tally_.wasCut || isCut;
  if (findError(/*isNontermination=*/false)) return ExecutionKind::error;
  const bool isStuck = !isCut && findDeadlock();
  if (std::optional<Problem> violation = monitors_.check(graph_, !isCut && !isStuck)) {
    problem_ = std::move(*violation);
    return ExecutionKind::error;
  }
  if (isCut) return ExecutionKind::nonterminating;
  return isStuck ? ExecutionKind::blocked : ExecutionKind::full;
}

bool Search::findError(bool isNontermination) {
  if (graph_.errors() == 0) return false;
  for (const messages::Event& event : graph_.events()) {
    if (event.kind != messages::Kind::Error) continue;
    const Problem& problem = machine_.behaviourOf(event.process).problemAt(event.node);
    if ((problem.kind == FailureKind::nontermination) != isNontermination) continue;
    problem_ = problem;
    return true;
  }
  return false;
}

bool Search::findDeadlock() {
  constexpr std::size_t kMostNamed = 4;
  std::size_t stuck = 0;
  for (ProcessId process = 0; process < graph_.processes(); process++) {
    if (graph_.hasEnded(process)) continue;
    const Node* const receive = machine_.findDeadlock(graph_, process);
    if (receive == nullptr) continue;
    if (++stuck == 1) {
      problem_ = {FailureKind::deadlock, machine_.nameOf(process), process,
                  positionOf(receive->site)};
    } else if (stuck <= kMostNamed) {
      problem_.message += ", " + machine_.nameOf(process);
    }
  }
  if (stuck == 0) return false;
  if (stuck > kMostNamed) problem_.message += fmt::format(" and {} more", stuck - kMostNamed);
  problem_.message +=
      stuck == 1 ? " waits for a message that never comes" : " wait for messages that never come";
  return true;
}

}  // namespace heddle::protocol
