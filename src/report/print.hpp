// The ways to print a result.
#pragma once

#include <cstdio>
#include <string>

#include "options/settings.hpp"
#include "report/result.hpp"

namespace heddle::report {

// Prints the result as the settings ask, writes the files that they name, and returns the exit
// code. An `error` for people goes to standard error, and all else to standard output.
int print(const Result& result, const Settings& settings);
// The same, for a result that is only an `error` with this message.
int printError(const std::string& message, const Settings& settings);

[[nodiscard]] bool wantsColour(std::FILE* stream);
// Whether the settings call for Result::graphs.
[[nodiscard]] bool wantsGraphs(const Settings& settings);

[[nodiscard]] std::string toTerminal(const Result& result, bool colour);
[[nodiscard]] std::string toJson(const Result& result, bool withGraphs, bool withPictures = false);
[[nodiscard]] std::string toListing(const std::vector<ExecutionRecord>& graphs);
// A digraph for the failing execution if there is one, and otherwise one for each.
[[nodiscard]] std::string toDot(const std::vector<ExecutionRecord>& graphs);

}  // namespace heddle::report
