// Solves a conjunction of tests exactly, with the integer set library (Verdoolaege, ICMS 2010).
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "runtime/time/terms.hpp"

namespace heddle::runtime::time {

struct Solution {
  enum class Kind : std::uint8_t { Found, None, TooHard };
  Kind kind = Kind::None;
  std::vector<std::pair<Term, std::int64_t>> values;  // of the variables that the tests mention
};

// The least solution in the order of the variables' names, so that every process finds the same.
[[nodiscard]] Solution leastSolution(std::span<const Term> tests);
// Quicker, and without values.
[[nodiscard]] Solution::Kind solvability(std::span<const Term> tests);

// The values that some terms can have together, and the times that it can then be.
struct Possibilities {
  std::vector<Term> tests;
  std::vector<Term> leastTimes;
  std::vector<Term> values;
};

// Whether each possibility of the last is one of an earlier one too. The hidden variables may
// differ between them, and the others may not. In doubt, it answers no.
[[nodiscard]] bool addsNothing(std::span<const Possibilities> states, std::span<const Term> hidden);

}  // namespace heddle::runtime::time
