// Chooses the libstdc++ of a build. Its headers and its archive both come from one GCC folder, such
// as /usr/lib/gcc/x86_64-linux-gnu/12, and support/include replaces parts of those headers. So a
// release that support/include was not written for is refused.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heddle::compile {

struct CxxLibrary {
  std::filesystem::path folder;
  long release = 0;
};

// By clang's --gcc-install-dir= or --gcc-toolchain= among the flags, or else the newest known
// release that is installed. Throws a BuildError of one line if there is none to use.
[[nodiscard]] CxxLibrary findCxxLibrary(const std::vector<std::string>& flags);

// What follows the user's flags, to make clang use that library's headers.
[[nodiscard]] std::vector<std::string> cxxLibraryFlags(const std::vector<std::string>& flags);

}  // namespace heddle::compile
