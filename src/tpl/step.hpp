// What one instruction does under sequential consistency. Every search runs programs through this.
#pragma once

#include "tpl/source.hpp"

namespace heddle::tpl {

using ValueSet = std::bitset<256>;

enum class Fault : std::uint8_t {
  None,
  Assertion,
  DivisionByZero,
  Race,
  StaleAccess,  // may take a stale write as its source, or as its predecessor in coherence
  TaintedUse,   // of a register whose load may have been stale
};

struct ThreadState {
  std::uint32_t next = 0;
  std::vector<std::uint8_t> registers;

  // Writes the operation's destination, if it has one, and goes on to its only target.
  void finish(const Operation& operation, std::uint8_t result);

  bool operator==(const ThreadState&) const = default;
};

// An access whose operands are evaluated.
struct Access {
  Opcode opcode = Opcode::Load;
  bool acquires = false;
  bool releases = false;
  std::uint32_t location = 0;
  std::int32_t operand = 0;  // stored or added; it may be negative
  ValueSet expected;         // by a wait or a CAS. A negative value equals no byte

  [[nodiscard]] bool isEnabledAt(std::uint8_t value) const {
    return (opcode != Opcode::Wait && opcode != Opcode::BlockingCas) || expected[value];
  }
  [[nodiscard]] bool writesOver(std::uint8_t value) const {
    return isCas(opcode) ? expected[value] : mayWrite(opcode);
  }
  // The location's value afterwards.
  [[nodiscard]] std::uint8_t resultOver(std::uint8_t value, std::int32_t modulus) const {
    if (!writesOver(value)) return value;
    return static_cast<std::uint8_t>(opcode == Opcode::FetchAdd ? (value + operand) % modulus
                                                                : operand);
  }
};

// An instruction as it ran, or as far as it got.
struct Step {
  ValueSet expected;
  std::uint32_t thread = 0;
  std::uint32_t instruction = 0;
  std::uint32_t choice = 0;
  std::uint8_t old = 0;  // the value that a write replaced
  bool writes = false;
  bool isBlocked = false;
  Fault fault = Fault::None;  // a local one

  [[nodiscard]] const Instruction& instructionIn(const Source& source) const {
    return source.threads[thread].code[instruction];
  }
  // The same step without its values, which a monitor that tracks none cannot tell from the
  // original.
  void dropValues() {
    old = 0;
    if (expected.any()) expected = 1;
  }
  [[nodiscard]] bool completes() const { return !isBlocked && fault == Fault::None; }
};

// A run from the start, whose last step has the fault. It may leave out local steps that make no
// choice.
struct Counterexample {
  Fault fault = Fault::None;
  std::vector<Step> steps;
};

// The number of ways to run the operation; none for the end.
[[nodiscard]] std::uint32_t choicesOf(const Operation& operation);

// Runs the thread's next instruction, if it can complete. `cell` holds the value of its location.
Step runStep(const Source& source, std::uint32_t thread, ThreadState& state, std::uint8_t& cell,
             std::uint32_t choice);

// A whole program's state, in the plainest form.
struct Machine {
  explicit Machine(const Source& source);
  Step run(const Source& source, std::uint32_t thread, std::uint32_t choice);

  std::vector<std::uint8_t> memory;
  std::vector<ThreadState> threads;
};

// What is wrong with running the operation in this state, whatever memory holds. The two functions
// below need this to be nothing.
[[nodiscard]] Fault localFault(const Operation& operation, const ThreadState& state);

[[nodiscard]] Access prepare(const Operation& operation, const ThreadState& state,
                             std::int32_t modulus);
// For any operation but an access or the end. Only `Choose` looks at `choice`.
void runLocal(const Operation& operation, ThreadState& state, std::int32_t modulus,
              std::uint32_t choice = 0);

}  // namespace heddle::tpl
