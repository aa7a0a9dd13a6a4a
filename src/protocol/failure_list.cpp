#include "protocol/failure_list.hpp"

#include <fmt/core.h>
#include "protocol/findings.hpp"
#include "protocol/saved_failure.hpp"
#include "protocol/snapshot.hpp"
#include "report/print.hpp"
#include "report/text.hpp"

namespace heddle::protocol {

void FailureList::listenTo(Search& search) {
  search.onFailure([this, &search](const Problem& problem) { add(problem, &search); });
}

void FailureList::add(const Problem& problem, Search* search) {
  constexpr std::ptrdiff_t kMostOfOneKind = 20;
  const std::scoped_lock lock(mutex_);
  std::vector<Failure>& failures = conclusion_.summary.failures;
  for (Failure& known : failures) {
    if (known.line == problem.position.line && known.message == problem.message &&
        known.file == problem.position.file) {
      known.executions++;
      return;
    }
  }
  if (search != nullptr &&
      std::ranges::count(failures, problem.kind, &Failure::kind) >= kMostOfOneKind) {
    return;
  }

  Failure failure{.kind = problem.kind,
                  .message = problem.message,
                  .process = problem.process,
                  .file = problem.position.file,
                  .line = problem.position.line};
  if (search != nullptr) {
    Machine& machine = search->machine();
    failure.graph = Snapshot(machine, search->graph()).copy();
    failure.saved = toWord({machine.rules(), search->encodeGraph()});
    conclusion_.findings.push_back(explain(problem, machine, search->graph()));
  } else {
    conclusion_.findings.push_back(explain(problem));
  }
  // The result of an `error` is printed as its findings alone.
  failure.report = report::toTerminal(
      {.verdict = Verdict::Error, .findings = {conclusion_.findings.back()}}, /*colour=*/false);
  failures.push_back(std::move(failure));
}

void FailureList::addTrouble(const Problem& problem) {
  if (std::exchange(hasTrouble_, true)) return;
  add(problem, nullptr);
  if (problem.kind != FailureKind::limit) conclusion_.summary.errors++;
}

void FailureList::settle(Search& search) {
  Summary& summary = conclusion_.summary;
  const Tally& tally = search.tally();
  summary.full += tally.of(ExecutionKind::full);
  summary.blocked += tally.of(ExecutionKind::blocked);
  summary.errors += tally.of(ExecutionKind::error);
  summary.nonterminating += tally.of(ExecutionKind::nonterminating);
  wasCut_ = wasCut_ || tally.wasCut;
  if (search.trouble()) addTrouble(*search.trouble());
}

Conclusion FailureList::conclude(Conclusion::End end) {
  conclusion_.end = hasTrouble_ ? Conclusion::End::Halted : end;
  conclusion_.summary.exhaustive = conclusion_.end == Conclusion::End::Finished && !wasCut_;
  conclusion_.summary.out_of_memory = conclusion_.end == Conclusion::End::OutOfMemory;
  return std::move(conclusion_);
}

std::string describeCounts(const Summary& summary) {
  return fmt::format("executions: {} full, {} deadlocked, {} with errors, {} non-terminating; {}{}",
                     report::grouped(summary.full), report::grouped(summary.blocked),
                     report::grouped(summary.errors), report::grouped(summary.nonterminating),
                     summary.exhaustive ? "exhaustive" : "not exhaustive",
                     summary.out_of_memory ? ", since memory reached its limit" : "");
}

}  // namespace heddle::protocol
