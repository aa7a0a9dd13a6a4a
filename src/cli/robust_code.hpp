// The part of `heddle robust` that searches executions. robust_tpl.hpp has the search of states.
#pragma once

#include "cli/check.hpp"

namespace heddle::cli {

// `heddle robust` for C, C++, Rust or a litmus test. Prints the result and returns the exit code.
[[nodiscard]] int checkRobustnessOfCode(const CheckArguments& arguments, bool isObservational,
                                        const std::vector<std::string>& trailing);

}  // namespace heddle::cli
