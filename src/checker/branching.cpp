#include "checker/branching.hpp"

#include "runtime/core/machine.hpp"
#include "runtime/core/tracing.hpp"
#include "workers/clock.hpp"
#include "workers/teamwork.hpp"

namespace heddle::runtime {
namespace {

constexpr double kMostSeconds = 0.4;

CallStack stackOfLastEvent(CheckedProgram& program, const Subtree& subtree) {
  Graph graph(program.roots(), alwaysSynchronises(machine.settings.search.model));
  Rebuilder rebuilder(subtree.events, program.roots());
  Execution execution;
  execution.begin(graph);
  execution.follow(rebuilder);
  program.runWithTrace(execution);
  if (!rebuilder.isDone() || graph.size() == 0) return {};
  const Event& last = graph.last();
  if (last.blocked) return machine.thread(last.thread).waitingAt.stack;
  const std::optional<std::size_t> step = findTraceStep([&](const TraceStep& candidate) {
    return candidate.what == TraceStep::What::Event && candidate.event == graph.stampOf(last);
  });
  return step ? trace().steps[*step].stack : CallStack{};
}

}  // namespace

std::vector<report::Label> findBranchingLines(CheckedProgram& program, Reporter& reporter,
                                              std::span<const Subtree> branches) {
  std::vector<CallStack> stacks;
  const double end = workers::now() + kMostSeconds;
  for (const Subtree& branch : branches) {
    stacks.push_back(stackOfLastEvent(program, branch));
    if (workers::now() > end) break;
  }

  std::vector<report::SourcePosition> positions;
  positions.reserve(stacks.size());
  for (const CallStack& stack : stacks) positions.push_back(reporter.positionOf(stack));
  return workers::blameLines(positions);
}

}  // namespace heddle::runtime
