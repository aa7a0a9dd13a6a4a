// Tiny programs with a known race, which show whether the whole toolchain works for a language.
#pragma once

#include <filesystem>
#include <string>

namespace heddle::cli {

// `extension` is ".c", ".cpp" or ".rs". Says what was found, or throws BuildError with what went
// wrong.
[[nodiscard]] std::string runSmokeTest(const std::string& extension,
                                       const std::filesystem::path& scratch);

}  // namespace heddle::cli
