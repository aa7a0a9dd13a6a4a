// `heddle check test.litmus`.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "options/settings.hpp"
#include "report/result.hpp"

namespace heddle::litmus {

// Explores the test, prints the result (or the fault in the file) and returns the exit code.
[[nodiscard]] int check(const std::filesystem::path& path, const Settings& settings);

// The result for a test whose text came from `file`.
[[nodiscard]] report::Result explore(std::string_view text, const std::string& file,
                                     const Settings& settings);

}  // namespace heddle::litmus
