// The hooks that compute with times, and that turn them into numbers.
#include <bit>
#include <optional>

#include "runtime/choices/inputs.hpp"
#include "runtime/core/state.hpp"
#include "runtime/time/arithmetic.hpp"
#include "runtime/time/decisions.hpp"
#include "runtime/time/timeline.hpp"

namespace heddle::runtime::time {
namespace {

using abi::kReal;
using abi::TimeUse;

// An index or a digit is tried with each of its values, if it has no more than these.
constexpr Wide kMaxValues = 16;

[[gnu::noinline]] Term computeTerm(std::uint32_t bits, Term leftTerm, Term rightTerm, Wide left,
                                   Wide right, Wide result) {
  const auto shape = std::bit_cast<abi::TimeShape>(bits);
  const Term term =
      compute(shape, asTerm(leftTerm, left, shape.width), asTerm(rightTerm, right, shape.width));
  if (term != 0) return unlessPlain(term, result, shape.resultWidth);
  askFor(Input::RandomBytes);
  return 0;
}

Wide widen(std::int64_t low, std::int64_t high) {
  return Wide{high} << 64 | static_cast<std::uint64_t>(low);
}

// Empty if there are too many.
std::optional<Wide> tryEachValue(Term value) {
  const Wide earliest = earliestValue(value);
  const Wide low = std::max(nodeOf(value).low, earliest - kMaxValues + 1);
  if (mayHold(atLeast(constant(low - 1), value)) ||
      mayHold(atLeast(value, constant(earliest + kMaxValues)))) {
    return std::nullopt;
  }
  if (decide(equal(value, constant(earliest)))) return earliest;
  for (Wide candidate = low;; candidate++) {
    if (decide(atLeast(constant(candidate), value))) return candidate;
  }
}

// A timer library looks at the clock only to see which of its deadlines have passed. So a tick is
// the earliest that it can be, or one of the later ticks that the thread has made before.
const PerThread<RunList<Wide>> ticks;

Wide chooseTick(Term value) {
  Wide tick = earliestValue(value);
  for (std::size_t index = 0; index < ticks->size(); index++) {
    const Wide deadline = (*ticks)[index];
    if (deadline > tick && decide(atLeast(value, constant(deadline)))) tick = earliestValue(value);
  }
  if (!isConstant(value))
    append({.kind = Entry::Kind::Premise, .term = equal(value, constant(tick))});
  if (std::ranges::count(*ticks, tick) == 0) ticks->push(tick);
  return tick;
}

// Returns the number to use in place of `placeholder`.
[[gnu::noinline]] std::int64_t settle(Term term, std::int64_t placeholder, unsigned width,
                                      TimeUse use) {
  const Term value = valueIn(term, width, /*isSigned=*/use != TimeUse::Divides);
  if (use == TimeUse::Divides && !isNumber(value)) return placeholder != 0 ? placeholder : 1;
  if (isNumber(value) && width == kReal && (use == TimeUse::Prints || isConstant(value))) {
    return std::bit_cast<std::int64_t>(static_cast<double>(earliestValue(value)) /
                                       static_cast<double>(kRealScale));
  }
  if (isNumber(value) && width != kReal) {
    if (use == TimeUse::Prints || isConstant(value))
      return static_cast<std::int64_t>(earliestValue(value));
    if (use == TimeUse::Divides) return decide(plus(value, -1)) ? 1 : 0;
    if (use == TimeUse::Ticks) return static_cast<std::int64_t>(chooseTick(value));
    if (const std::optional<Wide> chosen = tryEachValue(value))
      return static_cast<std::int64_t>(*chosen);
  }
  if (use != TimeUse::Prints) {
    loseTrack(isNumber(value) ? "is used as an index or a size, or cut to a byte"
                              : "decides a branch or an index after arithmetic that is not linear");
  }
  return placeholder;
}

}  // namespace
}  // namespace heddle::runtime::time

using namespace heddle::runtime::time;  // NOLINT(google-build-using-namespace)

Term __heddle_time_compute(std::uint32_t shape, Term leftTerm, Term rightTerm, std::int64_t left,
                           std::int64_t right, std::int64_t result) {
  if ((leftTerm | rightTerm) == 0) return 0;
  return computeTerm(shape, leftTerm, rightTerm, left, right, result);
}

Term __heddle_time_compute_wide(std::uint32_t shape, Term leftTerm, Term rightTerm,
                                std::int64_t left, std::int64_t leftHigh, std::int64_t right,
                                std::int64_t rightHigh, std::int64_t result,
                                std::int64_t resultHigh) {
  if ((leftTerm | rightTerm) == 0) return 0;
  return computeTerm(shape, leftTerm, rightTerm, widen(left, leftHigh), widen(right, rightHigh),
                     widen(result, resultHigh));
}

Term __heddle_time_select(std::uint32_t shape, Term condition, Term leftTerm, Term rightTerm,
                          std::int64_t left, std::int64_t right) {
  const unsigned width = shape & 0xff;
  const bool isLeft = shape >> 8 != 0;
  if (condition == 0) return isLeft ? leftTerm : rightTerm;
  const auto side = [&](Term term, std::int64_t bits) {
    term = asTerm(term, bits, width);
    return width == kReal ? valueIn(term, width, true) : term;
  };
  const Term chosen = conditional(plus(valueIn(condition, 1, false), -1), side(leftTerm, left),
                                  side(rightTerm, right));
  return unlessPlain(width == kReal ? real(chosen) : chosen, isLeft ? left : right, width);
}

std::uint64_t __heddle_time_use(Term term, std::int64_t value, std::uint32_t width, TimeUse use) {
  return term == 0 ? 0 : value ^ settle(term, value, width, use);
}

std::uint64_t __heddle_time_switch(Term term, std::int64_t value, std::uint32_t width,
                                   const std::int64_t* cases, std::uint32_t count) {
  if (term == 0) return 0;
  const Term number = valueIn(term, width, true);
  if (!isNumber(number)) return value ^ settle(term, value, width, TimeUse::Decides);
  std::uint32_t index = 0;
  while (index + 1 < count && !decide(equal(number, valueIn(constant(cases[index]), width, true))))
    index++;
  return value ^ cases[index];
}
