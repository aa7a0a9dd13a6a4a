#include "litmus/interpreter.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/check.hpp"

namespace heddle::litmus {
namespace {

Integer pop(std::vector<Integer>& stack) {
  const Integer top = stack.back();
  stack.pop_back();
  return top;
}

// Arithmetic wraps. The result is absent where C leaves it undefined in some other way.
std::optional<Integer> apply(Operator calculation, Integer left, Integer right) {
  const auto leftBits = static_cast<Value>(left);
  const auto rightBits = static_cast<Value>(right);
  switch (calculation) {
    case Operator::Or:
      return left | right;
    case Operator::Xor:
      return left ^ right;
    case Operator::And:
      return left & right;
    case Operator::Equal:
      return left == right;
    case Operator::NotEqual:
      return left != right;
    case Operator::Less:
      return left < right;
    case Operator::LessOrEqual:
      return left <= right;
    case Operator::Greater:
      return left > right;
    case Operator::GreaterOrEqual:
      return left >= right;
    case Operator::Add:
      return static_cast<Integer>(leftBits + rightBits);
    case Operator::Subtract:
      return static_cast<Integer>(leftBits - rightBits);
    case Operator::Multiply:
      return static_cast<Integer>(leftBits * rightBits);
    case Operator::ShiftLeft:
    case Operator::ShiftRight:
      if (rightBits >= 8 * sizeof(Integer)) return std::nullopt;
      return calculation == Operator::ShiftLeft ? left << right : left >> right;
    case Operator::Divide:
    case Operator::Remainder:
      if (right == 0) return std::nullopt;
      if (right == -1) return calculation == Operator::Divide ? static_cast<Integer>(-leftBits) : 0;
      return calculation == Operator::Divide ? left / right : left % right;
  }
  return std::nullopt;
}

}  // namespace

std::size_t operandCount(Opcode opcode) {
  switch (opcode) {
    case Opcode::Fence:
      return 0;
    case Opcode::Load:
      return 1;
    case Opcode::CompareExchange:
      return 3;
    default:
      return 2;
  }
}

const Instruction& instructionOf(const LitmusTest& test, const Event& event) {
  return test.threads[indexOf(event.thread)].code[event.action.site];
}

Interpreter::Interpreter(const LitmusTest& test, std::uint64_t unroll, std::uint64_t maxIterations)
    : test_(test), unroll_(unroll), maxIterations_(maxIterations), states_(test.threads.size()) {}

void Interpreter::run(Execution& execution) {
  execution_ = &execution;
  crash_ = cutLoop_ = std::nullopt;
  for (std::uint32_t index = 0; index < test_.locations.size(); index++) {
    const Variable& location = test_.locations[index];
    execution.declare(LocationId{index},
                      truncate(static_cast<Value>(location.initial), location.type().size));
  }
  for (std::size_t thread = 0; thread < states_.size(); thread++) {
    State& state = states_[thread];
    state.next = state.iterations = 0;
    state.stack.clear();
    state.path.clear();
    state.registers.clear();
    for (const Variable& variable : test_.threads[thread].registers) {
      state.registers.push_back(variable.type().narrow(variable.initial));
    }
  }
  for (ThreadId id = execution.nextThread(); id != kNoThread; id = execution.nextThread()) {
    while (step(indexOf(id))) {
    }
  }
  HEDDLE_CHECK(execution.divergent() == kNoThread);
}

bool Interpreter::step(std::uint32_t thread) {
  State& state = states_[thread];
  const Thread& program = test_.threads[thread];
  if (state.next == program.code.size()) {
    static_cast<void>(execution_->perform(static_cast<ThreadId>(thread), {.kind = Kind::End}));
    return false;
  }
  const Instruction& instruction = program.code[state.next];
  if (isEvent(instruction.opcode)) return perform(thread, instruction);

  advance(state);
  const auto index = static_cast<std::size_t>(instruction.argument);
  switch (instruction.opcode) {
    case Opcode::Constant:
      state.stack.push_back(instruction.argument);
      break;
    case Opcode::Get:
      state.stack.push_back(state.registers[index]);
      break;
    case Opcode::Set:
      state.registers[index] = program.registers[index].type().narrow(pop(state.stack));
      break;
    case Opcode::Drop:
      state.stack.pop_back();
      break;
    case Opcode::Cast:
      state.stack.back() = instruction.type.narrow(state.stack.back());
      break;
    case Opcode::Jump:
      state.next = index;
      break;
    case Opcode::JumpUnless:
      if (pop(state.stack) == 0) state.next = index;
      break;
    case Opcode::Iterate:
      return iterate(thread, instruction);
    default:
      return calculate(thread, instruction);
  }
  return true;
}

bool Interpreter::calculate(std::uint32_t thread, const Instruction& instruction) {
  std::vector<Integer>& stack = states_[thread].stack;
  const Integer right = pop(stack);
  if (const auto result = apply(instruction.calculation, stack.back(), right)) {
    stack.back() = *result;
    return true;
  }
  return stop(thread, crash_,
              {fmt::format("P{} {} by {}", thread, right == 0 ? "divides" : "shifts", right),
               instruction.position});
}

// The limit is for each thread, so that where one stops does not depend on the others.
bool Interpreter::iterate(std::uint32_t thread, const Instruction& instruction) {
  State& state = states_[thread];
  if (pop(state.stack) <= unroll_ && ++state.iterations <= maxIterations_) return true;
  return stop(thread, cutLoop_,
              {fmt::format("a loop of P{} may run for longer than was explored", thread),
               instruction.position});
}

// The operands stay on the stack until the event has happened, since the thread may have to pause.
bool Interpreter::perform(std::uint32_t thread, const Instruction& instruction) {
  State& state = states_[thread];
  const std::size_t first = state.stack.size() - operandCount(instruction.opcode);
  Action action{.site = state.next,
                .kind = Kind::Fence,
                .order = instruction.order,
                .failure = instruction.failure,
                .update = instruction.update,
                .weak = instruction.weak};
  Type type;
  if (instruction.opcode != Opcode::Fence) {
    const auto location = test_.locationAt(state.stack[first]);
    if (!location) {
      return stop(thread, crash_,
                  {fmt::format("P{} accesses {}, which is not the address of a location", thread,
                               state.stack[first]),
                   instruction.position});
    }
    type = test_.locations[*location].type();
    action.location = LocationId{*location};
    action.size = type.size;
    action.kind = instruction.opcode == Opcode::Store ? Kind::Store : Kind::Read;
    if (instruction.opcode != Opcode::Load) {
      action.operand = truncate(static_cast<Value>(state.stack.back()), type.size);
    }
    if (instruction.opcode == Opcode::CompareExchange) {
      action.condition = Test::Equal;
      action.expected = truncate(static_cast<Value>(state.stack[first + 1]), type.size);
    }
  }
  const Event* event = execution_->perform(static_cast<ThreadId>(thread), action);
  if (event == nullptr) return false;

  advance(state);
  state.stack.resize(first);
  if (event->reads()) {
    state.stack.push_back(type.narrow(static_cast<Integer>(execution_->graph().valueRead(*event))));
  }
  if (instruction.opcode == Opcode::CompareExchange) state.stack.push_back(event->writes ? 1 : 0);
  return true;
}

bool Interpreter::stop(std::uint32_t thread, std::optional<Stop>& reason, Stop why) {
  execution_->stop(static_cast<ThreadId>(thread));
  if (!reason) reason = std::move(why);
  return false;
}

Integer Interpreter::finalValue(Observable observable) const {
  if (observable.thread) return states_[*observable.thread].registers[observable.index];
  const Graph& graph = execution_->graph();
  const LocationId location{observable.index};
  const Value value = graph.valueOf(location, graph.lastWrite(location));
  return test_.variable(observable).type().narrow(static_cast<Integer>(value));
}

bool Interpreter::holds(const Proposition& proposition) const {
  const auto isTrue = [&](const Proposition& operand) { return holds(operand); };
  const std::vector<Proposition>& operands = proposition.operands;
  switch (proposition.form) {
    case Proposition::Form::Equals:
      return finalValue(proposition.subject) ==
             (proposition.other ? finalValue(*proposition.other) : proposition.constant);
    case Proposition::Form::Not:
      return !holds(operands[0]);
    case Proposition::Form::All:
      return std::ranges::all_of(operands, isTrue);
    case Proposition::Form::Any:
      return std::ranges::any_of(operands, isTrue);
    case Proposition::Form::Implies:
      return !holds(operands[0]) || holds(operands[1]);
  }
  return false;
}

}  // namespace heddle::litmus
