// Reads a file that the user has named.
#pragma once

#include <cstddef>
#include <string>

namespace heddle::report {

// For what people write: litmus tests, TPL programs, declarations.
constexpr std::size_t kMostTextMiB = 16;

// The path may be a pipe. Throws std::runtime_error with a whole message, which names the file.
[[nodiscard]] std::string readInput(const std::string& path, std::size_t mostMiB = kMostTextMiB);

}  // namespace heddle::report
