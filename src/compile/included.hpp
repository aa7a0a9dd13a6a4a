// A build that also tells which of the user's files it has read.
#pragma once

#include "compile/build.hpp"

namespace heddle::compile {

// As `build`. `included` receives the headers and Rust modules that are neither the system's nor
// Heddle's. Those that were reached from the working folder come first, with relative paths.
[[nodiscard]] std::filesystem::path build(const BuildRequest& request,
                                          std::vector<std::filesystem::path>& included);

}  // namespace heddle::compile
