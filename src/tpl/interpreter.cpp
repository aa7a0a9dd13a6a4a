#include "tpl/interpreter.hpp"

#include <utility>

#include "base/check.hpp"
#include "tpl/events.hpp"

namespace heddle::tpl {

Interpreter::Interpreter(const Source& source, std::uint64_t unroll, std::uint64_t mostSteps)
    : source_(source),
      flow_(source),
      unroll_(unroll),
      mostSteps_(mostSteps),
      states_(source.threads.size()) {
  for (const Thread& thread : source.threads) {
    std::vector<bool>& starts = startsLoop_.emplace_back(thread.code.size());
    for (std::uint32_t index = 0; index < thread.code.size(); index++) {
      for (const std::uint32_t target : thread.code[index].targets) {
        if (target <= index) starts[target] = true;
      }
    }
  }
}

bool Interpreter::run(Execution& execution) {
  execution_ = &execution;
  fault_.reset();
  for (std::uint32_t index = 0; index < source_.locations.size(); index++) {
    execution.declare(LocationId{index}, source_.locations[index].initial);
  }
  for (std::uint32_t thread = 0; thread < states_.size(); thread++) {
    states_[thread] = {};
    states_[thread].registers.resize(source_.threads[thread].registers.size());
    arrive(thread);
  }
  for (ThreadId id = execution.nextThread(); id != kNoThread; id = execution.nextThread()) {
    while (step(indexOf(id)) && arrive(indexOf(id))) {
    }
  }
  HEDDLE_CHECK(execution.divergent() == kNoThread);
  for (std::uint32_t thread = 0; thread < states_.size(); thread++) {
    if (execution.stateOf(static_cast<ThreadId>(thread)) != Execution::State::Ended) return false;
  }
  return true;
}

bool Interpreter::step(std::uint32_t thread) {
  State& state = states_[thread];
  const Operation& operation = source_.threads[thread].code[state.next];
  if (operation.opcode == Opcode::End) {
    static_cast<void>(execution_->perform(static_cast<ThreadId>(thread), {.kind = Kind::End}));
    return false;
  }
  if (const Fault fault = localFault(operation, state); fault != Fault::None) {
    if (!fault_) fault_ = Step{.thread = thread, .instruction = state.next, .fault = fault};
    return stop(thread);
  }
  if (accesses(operation.opcode) || operation.opcode == Opcode::Fence) {
    return perform(thread, operation);
  }
  const std::optional<std::uint32_t> choice = choose(thread, choicesOf(operation));
  if (choice) runLocal(operation, state, source_.modulus, *choice);
  return choice.has_value();
}

std::optional<std::uint32_t> Interpreter::choose(std::uint32_t thread, std::size_t choices) {
  if (choices <= 1) return 0;
  const Event* event =
      execution_->perform(static_cast<ThreadId>(thread),
                          {.operand = choices, .site = states_[thread].next, .kind = Kind::Choice});
  if (event == nullptr) return std::nullopt;
  return static_cast<std::uint32_t>(event->value);
}

bool Interpreter::perform(std::uint32_t thread, const Operation& operation) {
  State& state = states_[thread];
  Action action = actionOf(source_, thread, state);
  if (operation.opcode == Opcode::Wait || operation.opcode == Opcode::BlockingCas) {
    // A guard awaits one value, so the thread first chooses which.
    const ValueSet expected = prepare(operation, state, source_.modulus).expected;
    if (!state.awaited) state.awaited = choose(thread, expected.count());
    if (!state.awaited) return false;
    action.guard = Test::Equal;
    action.awaited = memberOf(expected, *state.awaited);
  }
  const Event* event = execution_->perform(static_cast<ThreadId>(thread), action);
  if (event == nullptr) return false;
  state.awaited.reset();
  // A plain read may race with what the thread goes on to allow, so it is a change too.
  if (event->writes || isPlain(operation.opcode)) state.idle.clear();
  state.finish(operation, event->reads() ? execution_->graph().valueRead(*event) : 0);
  return true;
}

bool Interpreter::arrive(std::uint32_t thread) {
  State& state = states_[thread];
  state.steps++;
  if (!startsLoop_[thread][state.next]) return true;

  // After an iteration that changed nothing, whatever can follow also follows without it.
  std::vector<std::uint8_t> live = state.registers;
  for (std::size_t index = 0; index < live.size(); index++) {
    if (!flow_.threads[thread].live[state.next][index]) live[index] = 0;
  }
  if (!state.idle.emplace(state.next, std::move(live)).second) return stop(thread);

  // Loops that start further on are inner ones, and count afresh.
  state.loops.erase(state.loops.upper_bound(state.next), state.loops.end());
  const std::uint32_t events = execution_->stepsOf(static_cast<ThreadId>(thread));
  Loop& loop = state.loops.try_emplace(state.next, Loop{.events = events}).first->second;
  if (std::exchange(loop.events, events) != events) loop.iterations++;
  if (loop.iterations <= unroll_ && state.steps <= mostSteps_) return true;
  if (cutLoop_ == nullptr) cutLoop_ = &source_.threads[thread].code[state.next];
  return stop(thread);
}

bool Interpreter::stop(std::uint32_t thread) {
  execution_->stop(static_cast<ThreadId>(thread));
  return false;
}

}  // namespace heddle::tpl
