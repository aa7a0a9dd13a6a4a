// Sorts the user's files and flags by language.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>
#include "compile/error.hpp"

namespace heddle::compile {

enum class Language : std::uint8_t { C, Cxx, Rust, Ir };

// Throws a BuildError if the file cannot be read or its extension is unknown.
[[nodiscard]] Language languageOf(const std::filesystem::path& source);

struct Flags {
  std::vector<std::string> clang;
  std::vector<std::string> rustc;
  std::vector<std::string> linker;
};

// With one compiler in use, it gets all but the linker's flags. With both, rustc gets those that
// are recognisably its own (--cfg, --edition, -C and the like), and clang the rest.
[[nodiscard]] Flags sortFlags(const std::vector<std::string>& flags, bool usesClang,
                              bool usesRustc);

}  // namespace heddle::compile
