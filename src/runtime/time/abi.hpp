// The contract between compile/passes/time_values.cpp and this folder.
//
// A number that depends on a clock travels with a *term*, which says how. Its own bits are only a
// placeholder. The term 0 means that the bits are the value, and then every hook returns at once.
// A floating-point number is passed as the bits of a double, and an integer is sign-extended.
#pragma once

#include <cstdint>

namespace heddle::abi {

using Term = std::uint32_t;

enum class TimeOperation : std::uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  Minimum,
  Maximum,
  Absolute,
  SaturatingAdd,
  SaturatingSubtract,
  AddOverflows,
  SubtractOverflows,
  MultiplyOverflows,
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  Compare,  // -1, 0 or 1
  Convert,  // to the type of the result
  Floor,
  Ceiling,
  Round,
  Other,
};

// The width that stands for a floating-point type.
constexpr std::uint8_t kReal = 0;

// The constant part of an operation, in one register.
struct TimeShape {
  TimeOperation operation;
  std::uint8_t width;  // of the operands, in bits
  std::uint8_t resultWidth;
  bool isSigned;
};

// Why a number is needed in place of a term.
enum class TimeUse : std::uint8_t {
  Decides,  // every value that it can have is explored
  Divides,  // only 0 differs from the others
  Prints,   // any value that it can have will do
  Ticks,    // a trusted timer library rounds a time
};

// What an atomic access does with the value that it finds.
enum class TimeAccess : std::uint8_t { Copies, Computes, Orders };

// Each argument has this many numbers for its parts, from 0. Those of a result follow.
constexpr std::uint32_t kPartsPerArgument = 256;
constexpr std::uint32_t kFirstResult = 1U << 16;

}  // namespace heddle::abi

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// The term of a result that the processor has computed from placeholders. `shape` is a TimeShape.
heddle::abi::Term __heddle_time_compute(std::uint32_t shape, heddle::abi::Term leftTerm,
                                        heddle::abi::Term rightTerm, std::int64_t left,
                                        std::int64_t right, std::int64_t result);
heddle::abi::Term __heddle_time_compute_wide(std::uint32_t shape, heddle::abi::Term leftTerm,
                                             heddle::abi::Term rightTerm, std::int64_t left,
                                             std::int64_t leftHigh, std::int64_t right,
                                             std::int64_t rightHigh, std::int64_t result,
                                             std::int64_t resultHigh);
// The same for `condition ? left : right`, of at most 64 bits. `shape` is the width, plus 256 if
// the placeholder of the condition holds.
heddle::abi::Term __heddle_time_select(std::uint32_t shape, heddle::abi::Term condition,
                                       heddle::abi::Term leftTerm, heddle::abi::Term rightTerm,
                                       std::int64_t left, std::int64_t right);

// Both return the bits to flip in `value`. `cases` ends with a value that has no case of its own.
std::uint64_t __heddle_time_use(heddle::abi::Term term, std::int64_t value, std::uint32_t width,
                                heddle::abi::TimeUse use);
std::uint64_t __heddle_time_switch(heddle::abi::Term term, std::int64_t value, std::uint32_t width,
                                   const std::int64_t* cases, std::uint32_t count);

// Just before a plain load, and just after a plain store.
heddle::abi::Term __heddle_time_load(const void* address, std::uint64_t size);
void __heddle_time_store(void* address, std::uint64_t size, heddle::abi::Term term);
// The term of some bytes of a structure that was passed by value, with the term `whole`.
heddle::abi::Term __heddle_time_part(const void* structure, heddle::abi::Term whole,
                                     std::uint64_t offset, std::uint64_t size);
// Before an atomic access, with the operand that it writes or expects, if any. Returns the bits to
// flip in that.
std::uint64_t __heddle_time_before_atomic(void* address, std::uint64_t size, heddle::abi::Term term,
                                          std::uint64_t value, heddle::abi::TimeAccess access);
// After one that has read `value`. Returns its term.
heddle::abi::Term __heddle_time_after_atomic(const void* address, std::uint64_t size,
                                             std::uint64_t value, heddle::abi::TimeAccess access);

// Hands an argument to `function`, or a result from it.
void __heddle_time_give(heddle::abi::Term term, const void* function, std::uint32_t index);
heddle::abi::Term __heddle_time_take(const void* function, std::uint32_t index);

// A register that is carried round a loop holds `before`, and will hold `after`.
void __heddle_time_carry(heddle::abi::Term before, heddle::abi::Term after);
// The program's own code, and not a library's, writes here. Null stands for an atomic.
void __heddle_time_effect(const void* address);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
