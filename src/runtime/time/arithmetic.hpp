// The processor's operations, on terms.
//
// The term of an integer gives its value only modulo its width, which is enough for sums and
// products. An operation that needs more first wraps it into its type's range, unless it is known
// to lie there.
#pragma once

#include "runtime/time/terms.hpp"

namespace heddle::runtime::time {

// A term, or else the bits that the program has, as a term. `width` may be abi::kReal.
[[nodiscard]] Term asTerm(Term term, Wide bits, unsigned width);

// An integer as its type has it, or a floating-point number in units of 1 / kRealScale.
[[nodiscard]] Term valueIn(Term term, unsigned width, bool isSigned);

// Returns 0 if the operation scrambles a time into a random number, which is then an input.
[[nodiscard]] Term compute(abi::TimeShape shape, Term left, Term right);

// 0 if the program's own bits are right, whatever the clocks show.
[[nodiscard]] Term unlessPlain(Term term, Wide bits, unsigned width);

}  // namespace heddle::runtime::time
