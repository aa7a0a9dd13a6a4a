// The parts of `heddle check` that other commands build on.
#pragma once

#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "compile/build.hpp"
#include "options/settings.hpp"

namespace heddle::cli {

struct CheckArguments {
  std::vector<std::string> files;
  std::vector<std::string> macros;
  std::vector<std::string> includeFolders;
  compile::BuildRequest build;
  Settings settings;
};

// All but the files. The arguments must outlive the parsing.
void addCheckOptions(CLI::App& command, CheckArguments& arguments);

// Prints the result and returns the exit code. Both throw UsageError.
[[nodiscard]] int runCheck(const CheckArguments& arguments,
                           const std::vector<std::string>& trailing);
// Also sees that the files can be read and written.
[[nodiscard]] compile::BuildRequest requestFor(const CheckArguments& arguments,
                                               const std::vector<std::string>& trailing);
void requireReadable(const std::string& file);
// For --dot, before the search, so that a long one is not wasted.
void requireWritable(const std::filesystem::path& output, const std::vector<std::string>& inputs);
// Refuses the options that only a compiled program takes. `what` is as in "a litmus test".
void requireInterpretable(const CheckArguments& arguments, const std::vector<std::string>& trailing,
                          std::string_view what);
[[nodiscard]] bool isTpl(const std::string& file);

}  // namespace heddle::cli
