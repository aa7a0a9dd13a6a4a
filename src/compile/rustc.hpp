// Compiles a Rust crate to bitcode that no optimisation has touched.
//
// rustc is told to link, with `true` as its linker. That makes it write the allocator shim too, and
// say which of the toolchain's libraries the program needs.
#pragma once

#include <array>

#include "compile/process.hpp"

namespace heddle::compile {

// The newest release that is tested.
constexpr std::string_view kKnownRelease = "1.95";

// rustc marks where each local's block begins and ends only if it means to optimise. So it is told
// to, and then each optimiser is turned off again: LLVM's passes, apart from the one that level 0
// runs too, and rustc's own. The level also sets the default of -Cdebug-assertions, which callers
// must therefore give. The module's flag tells passes/code_kind.hpp what has been done.
inline constexpr std::array kUnoptimisedFlags{"-Copt-level=1",
                                              "-Cno-prepopulate-passes",
                                              "-Cpasses=always-inline",
                                              "-Zmir-opt-level=1",
                                              "-Zcross-crate-inline-threshold=never",
                                              "-Zllvm-module-flag=heddle-scoped-rust:u32:1:max"};
// With this set to 1, a stable compiler takes -Z flags.
constexpr const char* kUnstableFlagsVariable = "RUSTC_BOOTSTRAP";
// That also gives it a nightly's default mangling, which would change the names in reports.
inline constexpr std::array kStableManglingFlags{"-Zunstable-options",
                                                 "-Csymbol-mangling-version=legacy"};

struct Crate {
  std::string name;
  bool hasMain = false;
  std::vector<std::filesystem::path> bitcode;
  std::vector<std::filesystem::path> standardLibraries;  // rlibs of the toolchain, with bitcode
  std::vector<std::filesystem::path> otherLibraries;     // rlibs that --extern brought in
  std::filesystem::path builtins;                        // arithmetic helpers, as machine code
  std::vector<std::filesystem::path> sources;            // empty if files are not all that it read
};

enum class CrateKind : std::uint8_t {
  Program,
  ProgramIfItHasMain,
  Functions,  // every function is kept, so that any can be the entry
};

// The symbol that compileRustMain's `main` calls.
constexpr const char* kRustEntrySymbol = "__heddle_entry";

// Both throw a BuildError that says what to do. `description` is what rustc or cargo says to -vV.
void requireSupportedRelease(std::string_view description);
// Also if this rustc's LLVM is newer than Heddle's.
void requireSupportedRustc();

// Both write into `folder`, which they make, and throw BuildError.
[[nodiscard]] Crate compileCrate(const std::filesystem::path& root, CrateKind kind,
                                 const std::vector<std::string>& flags,
                                 const std::filesystem::path& folder);
// The bitcode of a `main` that starts Rust's runtime and then calls kRustEntrySymbol.
[[nodiscard]] std::filesystem::path compileRustMain(const std::filesystem::path& folder);

// The bitcode of what Heddle adds to the standard library.
[[nodiscard]] std::filesystem::path compileRustSupport(const std::filesystem::path& folder);
// The same, of a program that uses each part of the library that has a model.
[[nodiscard]] std::filesystem::path compileRustProbe(const std::filesystem::path& folder);
// The same, of its harness for tests.
[[nodiscard]] std::filesystem::path compileRustHarness(const std::filesystem::path& folder);

}  // namespace heddle::compile
