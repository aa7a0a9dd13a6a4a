#include "runtime/time/arithmetic.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/time/decisions.hpp"

namespace heddle::runtime::time {
namespace {

using abi::kReal;
using Operation = abi::TimeOperation;

// Terms stay far below this, so it stands for the ends of the widest types.
constexpr unsigned kWidestBits = 122;

Wide power(unsigned bits) { return Wide{1} << std::min(bits, kWidestBits); }
Wide lowest(unsigned width, bool isSigned) { return isSigned ? -power(width - 1) : 0; }
Wide highest(unsigned width, bool isSigned) { return power(isSigned ? width - 1 : width) - 1; }
Wide valueOf(Term fixed) { return nodeOf(fixed).low; }

Term negative(Term term) { return times(term, -1); }
Term truth(Term test) { return conditional(test, constant(1), constant(0)); }

Term isWithin(Term term, Wide low, Wide high) {
  return both(atLeast(term, constant(low)), atLeast(constant(high), term));
}

// Cheaper for the solver than a conditional, if the history has settled the test.
Term choose(Term test, Term ifHolds, Term otherwise) {
  if (!mayHold(negation(test))) return ifHolds;
  return mayHold(test) ? conditional(test, ifHolds, otherwise) : otherwise;
}

Term minimum(Term left, Term right) { return choose(atLeast(right, left), left, right); }
Term maximum(Term left, Term right) { return choose(atLeast(left, right), left, right); }

Term divideTowardsZero(Term term, Wide divisor) {
  if (divisor < 0) return negative(divideTowardsZero(term, -divisor));
  if (divisor == 0) return unknown();
  if (const Term quotient = floorOf(term, divisor); times(quotient, divisor) == term)
    return quotient;
  return choose(term, floorOf(term, divisor), negative(floorOf(negative(term), divisor)));
}

Term multiply(Term left, Term right) {
  if (isConstant(left)) std::swap(left, right);
  return isConstant(right) ? times(left, valueOf(right)) : unknown();
}

// By a fraction, in its lowest powers of ten.
Term scale(Term term, Wide numerator, Wide denominator) {
  if (denominator == 0) return unknown();
  for (; numerator % 10 == 0 && denominator % 10 == 0; denominator /= 10) numerator /= 10;
  return floorOf(times(term, denominator < 0 ? -numerator : numerator),
                 denominator < 0 ? -denominator : denominator);
}

Term compare(Operation operation, Term left, Term right) {
  const Term isNotLess = atLeast(left, right);
  const Term isNotMore = atLeast(right, left);
  switch (operation) {
    case Operation::Equal:
      return truth(equal(left, right));
    case Operation::NotEqual:
      return truth(negation(equal(left, right)));
    case Operation::Less:
      return truth(negation(isNotLess));
    case Operation::LessOrEqual:
      return truth(isNotMore);
    case Operation::Compare:
      return conditional(isNotLess, truth(negation(isNotMore)), constant(-1));
    case Operation::Minimum:
      return minimum(left, right);
    case Operation::Maximum:
      return maximum(left, right);
    default:
      return unknown();
  }
}

Term computeReal(abi::TimeShape shape, Term left, Term right) {
  const auto whole = [](Term term) { return times(floorOf(term, kRealScale), kRealScale); };
  switch (shape.operation) {
    case Operation::Add:
      return real(add(left, right));
    case Operation::Subtract:
      return real(subtract(left, right));
    case Operation::Multiply:
      if (isConstant(left)) std::swap(left, right);
      return isConstant(right) ? real(scale(left, valueOf(right), kRealScale)) : unknown();
    case Operation::Divide:
      return isConstant(right) ? real(scale(left, kRealScale, valueOf(right))) : unknown();
    case Operation::Absolute:
      return real(maximum(left, negative(left)));
    case Operation::Floor:
      return real(whole(left));
    case Operation::Ceiling:
      return real(negative(whole(negative(left))));
    case Operation::Round:
      return real(choose(left, whole(plus(left, kRealScale / 2)),
                         negative(whole(plus(negative(left), kRealScale / 2)))));
    case Operation::Convert:  // Rust saturates, and C leaves the rest undefined
      return minimum(maximum(divideTowardsZero(left, kRealScale),
                             constant(lowest(shape.resultWidth, shape.isSigned))),
                     constant(highest(shape.resultWidth, shape.isSigned)));
    default:
      const Term result = compare(shape.operation, left, right);
      return shape.resultWidth == kReal ? real(result) : result;
  }
}

// The mask must be one run of bits.
Term keepBits(Term term, Term mask, unsigned width) {
  const auto bits = static_cast<std::uint64_t>(valueOf(valueIn(mask, width, false)));
  if (bits == 0) return constant(0);
  const unsigned from = std::countr_zero(bits);
  const unsigned count = std::countr_one(bits >> from);
  if (width > 64 || std::popcount(bits) != static_cast<int>(count)) return unknown();
  return times(modulo(floorOf(term, power(from)), power(count)), power(from));
}

// Whether `low` fits into the zero bits at the end of `high`.
bool fitsBelow(Term low, Term high) {
  if (!isNumber(low) || nodeOf(low).low < 0) return false;
  unsigned bits = 0;
  while (bits < kWidestBits && power(bits) <= nodeOf(low).high) bits++;
  return modulo(high, power(bits)) == constant(0);
}

Term computeBits(abi::TimeShape shape, Term left, Term right) {
  if (isConstant(left)) std::swap(left, right);
  const Operation operation = shape.operation;
  if (operation == Operation::Xor && right == constant(-1)) return negation(left);
  if (operation == Operation::And && isConstant(right)) return keepBits(left, right, shape.width);
  left = valueIn(left, shape.width, false);
  right = valueIn(right, shape.width, false);
  const auto isTruth = [](Term term) { return isNumber(term) && nodeOf(term).high <= 1; };
  if (isTruth(left) && isTruth(right)) {
    const Term holds = plus(left, -1);
    if (operation == Operation::And) return conditional(holds, right, constant(0));
    return conditional(
        holds, operation == Operation::Or ? constant(1) : subtract(constant(1), right), right);
  }
  if (operation != Operation::And && (fitsBelow(left, right) || fitsBelow(right, left)))
    return add(left, right);
  return operation == Operation::Xor && shape.width >= 32 ? 0 : unknown();
}

// Units and rates are round, and the multipliers of generators and hashes are large and odd.
bool scrambles(Term factor) {
  constexpr Wide kLarge = 1 << 16;
  return isConstant(factor) && valueOf(factor) % 2 != 0 && valueOf(factor) % 5 != 0 &&
         (valueOf(factor) > kLarge || valueOf(factor) < -kLarge);
}

// Both operands lie in their type's range.
Term computeInRange(abi::TimeShape shape, Term left, Term right) {
  const Wide low = lowest(shape.width, shape.isSigned);
  const Wide high = highest(shape.width, shape.isSigned);
  const auto overflows = [&](Term exact) { return truth(negation(isWithin(exact, low, high))); };
  const auto saturate = [&](Term exact) {
    return minimum(maximum(exact, constant(low)), constant(high));
  };
  const Wide fixed = isConstant(right) ? valueOf(right) : 0;
  switch (shape.operation) {
    case Operation::Divide:
      return divideTowardsZero(left, fixed);
    case Operation::Remainder:
      return add(left, divideTowardsZero(left, fixed), -fixed);
    case Operation::ShiftRight:
      return isConstant(right) ? floorOf(left, power(static_cast<unsigned>(fixed))) : unknown();
    case Operation::Absolute:
      return maximum(left, negative(left));
    case Operation::SaturatingAdd:
      return saturate(add(left, right));
    case Operation::SaturatingSubtract:
      return saturate(subtract(left, right));
    case Operation::AddOverflows:
      return overflows(add(left, right));
    case Operation::SubtractOverflows:
      return overflows(subtract(left, right));
    case Operation::MultiplyOverflows:
      return overflows(multiply(left, right));
    case Operation::Convert:
      return shape.resultWidth == kReal ? real(times(left, kRealScale)) : left;
    default:
      return compare(shape.operation, left, right);
  }
}

}  // namespace

Term asTerm(Term term, Wide bits, unsigned width) {
  if (term != 0) return term;
  if (width != kReal) return constant(bits);
  const long double number = std::bit_cast<double>(static_cast<std::uint64_t>(bits));
  if (std::isnan(number)) return unknown();
  const auto limit = static_cast<long double>(power(kWidestBits));
  return real(
      constant(static_cast<Wide>(std::clamp(std::round(number * kRealScale), -limit, limit))));
}

Term valueIn(Term term, unsigned width, bool isSigned) {
  if (width == kReal)
    return nodeOf(term).kind == Node::Kind::Real ? nodeOf(term).parts[0].term : unknown();
  const Wide low = lowest(width, isSigned);
  const Wide high = highest(width, isSigned);
  if (!isNumber(term)) return unknown();
  if (nodeOf(term).low >= low && nodeOf(term).high <= high) return term;
  if (!mayHold(negation(isWithin(term, low, high)))) return term;
  if (width > kWidestBits) return unknown();
  return plus(modulo(plus(term, -low), power(width)), low);
}

Term compute(abi::TimeShape shape, Term left, Term right) {
  const auto inRange = [&](Term term) { return valueIn(term, shape.width, shape.isSigned); };
  if (shape.operation == Operation::Other) return unknown();
  if (shape.width == kReal) return computeReal(shape, inRange(left), inRange(right));
  switch (shape.operation) {
    case Operation::Add:
      return add(left, right);
    case Operation::Subtract:
      return subtract(left, right);
    case Operation::Multiply:
      return scrambles(left) || scrambles(right) ? 0 : multiply(left, right);
    case Operation::ShiftLeft:
      return isConstant(right) ? times(left, power(static_cast<unsigned>(valueOf(right))))
                               : unknown();
    case Operation::And:
    case Operation::Or:
    case Operation::Xor:
      return computeBits(shape, left, right);
    default:
      return computeInRange(shape, inRange(left), inRange(right));
  }
}

Term unlessPlain(Term term, Wide bits, unsigned width) {
  if (width == kReal) return term == asTerm(0, bits, width) ? 0 : term;
  if (!isConstant(term)) return term;
  return (width > 64 ? valueOf(term) == bits : (valueOf(term) - bits) % power(width) == 0) ? 0
                                                                                           : term;
}

}  // namespace heddle::runtime::time
