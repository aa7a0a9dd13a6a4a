// Runs a replay under gdb, and leaves it stopped at the failure in the user's own frame.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heddle::cli {

// Throws BuildError if there is none.
[[nodiscard]] std::filesystem::path findDebugger();

// `program` is the executable and its arguments. `settings` are encoded ones, for a replay that
// stops for the debugger. `options` go to gdb, and their commands run once it has stopped.
// Returns gdb's exit code.
[[nodiscard]] int runDebugger(const std::vector<std::string>& program, const std::string& settings,
                              const std::vector<std::string>& options,
                              const std::filesystem::path& scratch);

}  // namespace heddle::cli
