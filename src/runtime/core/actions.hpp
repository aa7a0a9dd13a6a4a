// Builds the actions that threads ask the search to perform, and holds their results.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

struct AtomicResult {
  Value old = 0;
  bool wrote = false;
  bool spurious = false;
  std::uint16_t undefined = 0;
};

constexpr Operation operationOf(const Action& action) { return static_cast<Operation>(action.tag); }

constexpr Action loadOf(std::uint64_t size, Order order, Operation operation = Operation::Atomic) {
  return {.kind = Kind::Read,
          .order = order,
          .size = static_cast<std::uint8_t>(size),
          .tag = static_cast<std::uint8_t>(operation)};
}

constexpr Action storeOf(std::uint64_t size, Value value, Order order,
                         Operation operation = Operation::Atomic) {
  Action action = loadOf(size, order, operation);
  action.kind = Kind::Store;
  action.operand = value;
  return action;
}

constexpr Action updateOf(std::uint64_t size, Update update, Value operand, Order order,
                          Operation operation = Operation::Atomic) {
  Action action = loadOf(size, order, operation);
  action.update = update;
  action.operand = operand;
  return action;
}

// The action writes only if the test holds, and is otherwise a load.
constexpr Action onlyIf(Action action, Test test, Value expected, Order failure = Order::Relaxed) {
  action.condition = test;
  action.expected = expected;
  action.failure = failure;
  return action;
}

// The action waits until the test holds.
constexpr Action once(Action action, Test test, std::uint64_t awaited) {
  action.guard = test;
  action.awaited = awaited;
  return action;
}

// The same, on a word to which Action::chained applies.
constexpr Action inTurn(Action action, Test test, std::uint64_t awaited) {
  action.chained = true;
  return once(action, test, awaited);
}

// The choice of a wait or a try that went the ordinary way. It is no step of the program's.
[[nodiscard]] inline bool isOrdinaryOutcome(const Event& event) {
  const auto operation = operationOf(event.action);
  return event.value == 0 &&
         (operation == Operation::SpuriousWakeUp || operation == Operation::SpuriousFailure);
}

}  // namespace heddle::runtime
