// Checks many tests at once, each in a process of its own, and reports them as `cargo test` does.
#pragma once

#include "options/cores.hpp"
#include "suite/test.hpp"

namespace heddle::suite {

// Returns the exit code. Throws std::runtime_error if the output folder cannot be written.
[[nodiscard]] int run(const std::vector<Test>& tests, const Options& options);

}  // namespace heddle::suite
