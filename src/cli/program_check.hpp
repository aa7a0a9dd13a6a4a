// Runs a check in a supervised child process, so that it gives exactly one result and leaves
// nothing behind, even if it crashes or is interrupted.
#pragma once

#include "compile/build.hpp"
#include "suite/suite.hpp"

namespace heddle::cli {

// Builds the program in a temporary folder and runs it, which checks it. Whatever happens, exactly
// one result is printed. Returns the exit code.
[[nodiscard]] int checkProgram(compile::BuildRequest request, Settings settings);

// The same for one that is built already. It prints its own report.
[[nodiscard]] int checkExecutable(suite::Test program);

// Runs a job that prints one result with the settings that it is given, and has a temporary folder.
using Job = std::function<int(const std::filesystem::path& scratch, Settings& settings)>;
[[nodiscard]] int runSupervised(Settings settings, const Job& job);

}  // namespace heddle::cli
