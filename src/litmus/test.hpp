// A litmus test after parsing: its variables, its threads' code and its final condition.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graph/access.hpp"

namespace heddle::litmus {

// Expressions are evaluated at this width, and narrowed where they are stored.
__extension__ using Integer = __int128;

struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

struct Type {
  std::uint8_t size = 4;
  bool isSigned = true;

  [[nodiscard]] Integer narrow(Integer number) const;
};

constexpr Type kPointer{.size = 8, .isSigned = false};
constexpr Type kWidest{.size = sizeof(Integer)};

// A shared location or a thread's register.
struct Variable {
  std::string name;
  std::optional<Type> declared;
  Integer initial = 0;

  [[nodiscard]] Type type() const { return declared.value_or(Type{}); }
};

// Threads run on a stack machine, which can pause at any access. Operands are listed as pushed.
enum class Opcode : std::uint8_t {
  Constant,
  Get,  // the register `argument`
  Set,  // value
  Drop,
  Cast,
  Calculate,  // left, right
  Jump,       // to `argument`
  JumpUnless,
  Iterate,          // the count of this iteration, from 1; stops the thread at the bound
  Load,             // address
  Store,            // address, value
  Modify,           // address, operand; pushes the value read
  CompareExchange,  // address, expected, desired; pushes the value read, then whether it wrote
  Fence,
};

constexpr bool isEvent(Opcode opcode) {
  using enum Opcode;
  return opcode == Load || opcode == Store || opcode == Modify || opcode == CompareExchange ||
         opcode == Fence;
}

enum class Operator : std::uint8_t {
  Or,
  Xor,
  And,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Greater,
  GreaterOrEqual,
  ShiftLeft,
  ShiftRight,
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
};

struct Instruction {
  Opcode opcode = Opcode::Constant;
  Integer argument = 0;
  Position position;
  Operator calculation = Operator::Add;
  Type type;  // of a Cast
  Order order = Order::Plain;
  Order failure = Order::Plain;
  Update update = Update::None;
  bool weak = false;
};

struct Thread {
  std::vector<Variable> registers;  // temporaries have no name
  std::vector<Instruction> code;
};

// Something that has a final value.
struct Observable {
  std::optional<std::uint32_t> thread;  // absent for a shared location
  std::uint32_t index = 0;
  friend bool operator==(const Observable&, const Observable&) = default;
};

struct Proposition {
  enum class Form : std::uint8_t { Equals, Not, All, Any, Implies };
  Form form = Form::All;  // with no operands, true
  std::vector<Proposition> operands;
  // Equals compares `subject` with `other` if there is one, and else with `constant`.
  Observable subject;
  std::optional<Observable> other;
  Integer constant = 0;
};

enum class Quantifier : std::uint8_t { Exists, NotExists, ForAll };

struct Filter {
  Proposition proposition;
  Position position;
};

struct LitmusTest {
  std::string name;
  std::vector<Variable> locations;
  std::vector<Thread> threads;
  std::vector<Observable> shown;  // what a final state lists, in order
  std::optional<Filter> filter;
  Quantifier quantifier = Quantifier::ForAll;
  Proposition condition;

  [[nodiscard]] const Variable& variable(Observable observable) const;
  // The location at an address, if there is one.
  [[nodiscard]] std::optional<std::uint32_t> locationAt(Integer address) const;
  // In decimal, or as the name of the location that it points to.
  [[nodiscard]] std::string format(Integer number, Type type) const;
};

// Tests keep pointers in plain `int`s, so addresses fit in one.
[[nodiscard]] Integer addressOf(std::uint32_t location);

[[nodiscard]] std::optional<std::uint32_t> find(const std::vector<Variable>& variables,
                                                std::string_view name);
std::uint32_t findOrAdd(std::vector<Variable>& variables, std::string_view name);

}  // namespace heddle::litmus
