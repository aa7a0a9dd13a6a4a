// `heddle relax` and `--relax`: which memory orders could be weaker.
#pragma once

#include "suite/suite.hpp"

namespace heddle::cli {

// Prints the orders that can be weakened with all the tests still `ok`, and returns the exit code.
// Throws UsageError.
[[nodiscard]] int relaxTests(std::vector<suite::Test> tests, const Settings& settings);

// Runs the suite, or relaxes its orders if the options ask for that.
[[nodiscard]] int runOrRelax(const std::vector<suite::Test>& tests, const suite::Options& options);

}  // namespace heddle::cli
