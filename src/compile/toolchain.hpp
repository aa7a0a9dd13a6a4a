// Finds the tools and files that a build needs. Each function throws a BuildError that says how to
// get what is missing.
#pragma once

#include <filesystem>
#include <vector>

namespace heddle::compile {

[[nodiscard]] std::filesystem::path findClang();   // HEDDLE_CLANG overrides it
[[nodiscard]] std::filesystem::path findLinker();  // HEDDLE_LLD overrides it
[[nodiscard]] std::filesystem::path findRustc();   // RUSTC overrides it

// Heddle's own files, found relative to the running executable.
[[nodiscard]] std::filesystem::path findRuntimeLibrary();
[[nodiscard]] std::filesystem::path includeFolder();
[[nodiscard]] std::filesystem::path supportFolder();  // compile/support, and what the linker reads

// The folders that hold Scrt1.o and libc, and crtbeginS.o and libgcc.
[[nodiscard]] std::filesystem::path findLibcFolder();
[[nodiscard]] std::filesystem::path findGccFolder();

// Each folder of GCC's libraries for this processor, and the major release that its name gives.
[[nodiscard]] std::vector<std::filesystem::path> gccFoldersUnder(
    const std::filesystem::path& prefix);
[[nodiscard]] long releaseOf(const std::filesystem::path& gccFolder);

}  // namespace heddle::compile
