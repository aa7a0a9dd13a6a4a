// Integer expressions over the readings of clocks: sums, division by constants, and conditionals.
// That is Presburger arithmetic, so every question about them has an exact answer.
//
// Terms are shared and kept in a normal form, in which the seconds and the nanoseconds of a reading
// add up to that reading again. So most comparisons are plain differences of two readings.
#pragma once

#include <functional>
#include <vector>

#include "runtime/time/abi.hpp"

namespace heddle::runtime::time {

using abi::Term;
using Wide = __int128;

constexpr std::int64_t kSecond = 1'000'000'000;
constexpr std::int64_t kYear = kSecond * 60 * 60 * 24 * 365;
// No execution lasts longer. The real-time clock then still fits 32 bits of seconds.
constexpr std::int64_t kEndOfTime = 30 * kYear;

// An unknown number of nanoseconds, from 0. Its name is the same in every process.
struct Variable {
  enum class Kind : std::uint8_t {
    Phase,      // how far the real-time clock's seconds are ahead of the monotonic one's
    Moment,     // when a thread reads a clock
    Processor,  // how much processor time it reads
  };
  Kind kind{};
  std::uint32_t slot = 0;     // of the thread
  std::uint32_t ordinal = 0;  // among that thread's variables

  friend auto operator<=>(const Variable&, const Variable&) = default;
};

struct Node {
  enum class Kind : std::uint8_t {
    Sum,  // `constant`, plus each part times its factor. No part is itself a sum
    Variable,
    Floor,        // its part divided by `constant`, rounded down
    Conditional,  // the second part if the first is at least 0, else the third
    // These are no numbers, and arithmetic on them gives Unknown.
    Real,     // its part, in units of 1 / kRealScale
    Bytes,    // a copy of memory: each part's factor is 256 times its offset, plus its size
    Unknown,  // depends on a clock in a way that is not followed
  };
  struct Part {
    Term term;
    Wide factor = 0;
    friend bool operator==(const Part&, const Part&) = default;
  };

  Kind kind;
  Wide constant = 0;
  std::vector<Part> parts;
  Variable variable;

  // Bounds that hold in every execution.
  Wide low = 0;
  Wide high = 0;
  std::uint32_t size = 1;  // if nothing were shared
  std::uint64_t hash = 0;  // the same in every process
};

// Floating-point arithmetic is done in fixed point, which is exact for fractions of nanoseconds.
constexpr Wide kRealScale = 1'000'000'000'000;

[[nodiscard]] std::uint64_t mixWide(std::uint64_t hash, Wide value);

[[nodiscard]] const Node& nodeOf(Term term);
[[nodiscard]] inline bool isNumber(Term term) { return nodeOf(term).kind < Node::Kind::Real; }
[[nodiscard]] inline bool isConstant(Term term) {
  return isNumber(term) && nodeOf(term).low == nodeOf(term).high;
}

[[nodiscard]] Term constant(Wide value);
[[nodiscard]] Term termOf(Variable variable);
[[nodiscard]] Term unknown();
[[nodiscard]] Term real(Term scaled);
[[nodiscard]] Term bytes(std::vector<Node::Part> parts);

// These give unknown() if the result would be too large, in value or in size.
[[nodiscard]] Term add(Term left, Term right, Wide rightFactor = 1);
[[nodiscard]] inline Term subtract(Term left, Term right) { return add(left, right, -1); }
[[nodiscard]] inline Term plus(Term term, Wide value) { return add(term, constant(value)); }
[[nodiscard]] inline Term times(Term term, Wide factor) { return add(constant(0), term, factor); }
// The divisor must be positive.
[[nodiscard]] Term floorOf(Term term, Wide divisor);
[[nodiscard]] inline Term modulo(Term term, Wide divisor) {
  return add(term, floorOf(term, divisor), -divisor);
}
[[nodiscard]] Term conditional(Term test, Term ifHolds, Term otherwise);

// A *test* is a term that holds if it is at least 0.
[[nodiscard]] inline Term atLeast(Term left, Term right) { return subtract(left, right); }
[[nodiscard]] inline Term negation(Term test) { return subtract(constant(-1), test); }
[[nodiscard]] inline Term both(Term first, Term second) {
  return conditional(first, second, constant(-1));
}
[[nodiscard]] inline Term equal(Term left, Term right) {
  return both(atLeast(left, right), atLeast(right, left));
}

// The same test, without the truth values that the program made of it.
[[nodiscard]] Term simplifyTest(Term test);

// What a term may do when one variable grows.
struct Slope {
  bool mayRise = false;
  bool mayFall = false;
};
[[nodiscard]] Slope slopeOf(Term term, Term variable);

// The callbacks get the term of a variable.
[[nodiscard]] Wide evaluate(Term term, const std::function<Wide(Term)>& valueOf);
void forEachVariable(Term term, const std::function<void(Term)>& visit);

}  // namespace heddle::runtime::time
