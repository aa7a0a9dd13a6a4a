// How a build fails.
#pragma once

#include <stdexcept>

namespace heddle::compile {

// Bad input or a missing tool. what() is the whole message for the user, diagnostics included.
struct BuildError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline constexpr const char* kNoMainMessage =
    "the program has no `main` function; add one, or name another with --entry";

}  // namespace heddle::compile
