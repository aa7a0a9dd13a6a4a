// Turns source files into an executable that checks itself when run.
#pragma once

#include <filesystem>
#include <vector>
#include "compile/error.hpp"
#include "compile/request.hpp"

namespace heddle::compile {

// Returns the executable's path, in the scratch folder.
[[nodiscard]] std::filesystem::path build(const BuildRequest& request);

// As `build`. `included` receives the headers and Rust modules that are neither the system's nor
// Heddle's. Those that were reached from the working folder come first, with relative paths.
[[nodiscard]] std::filesystem::path build(const BuildRequest& request,
                                          std::vector<std::filesystem::path>& included);

}  // namespace heddle::compile
