// The programs that cargo, rustc and build scripts run in place of their usual ones. Each is a link
// to `heddle`, which tells them apart by name.
#pragma once

#include <array>

#include "cargo/fields.hpp"

namespace heddle::cargo {

constexpr const char* kRustcTool = "heddle-cargo-rustc";      // wraps rustc, to add flags
constexpr const char* kLinkerTool = "heddle-cargo-linker";    // writes a recipe
constexpr const char* kCcTool = "heddle-cargo-cc";            // `heddle cc`, for checked crates
constexpr const char* kCxxTool = "heddle-cargo-cxx";          // `heddle c++`, likewise
constexpr const char* kRunnerTool = "heddle-cargo-runner";    // notes how cargo would run a program
constexpr const char* kRustdocTool = "heddle-cargo-rustdoc";  // notes that it would run doc tests
constexpr const char* kMakerTool = "heddle-cargo-maker";      // follows a recipe
inline constexpr std::array kTools = {kRustcTool,  kLinkerTool,  kCcTool,   kCxxTool,
                                      kRunnerTool, kRustdocTool, kMakerTool};

// What the tools find in their environment.
constexpr const char* kFolderVariable = "HEDDLE_CARGO_FOLDER";
constexpr const char* kFlagsVariable = "HEDDLE_CARGO_FLAGS";      // Fields: more flags for rustc
constexpr const char* kRecordsVariable = "HEDDLE_CARGO_RECORDS";  // the file that takes the notes
constexpr const char* kRustcVariable = "HEDDLE_CARGO_RUSTC";      // from the wrapper to the linker
constexpr const char* kSourceVariable = "HEDDLE_CARGO_SOURCE";    // likewise
// Before the name of a variable that Heddle has replaced, for the user's own value.
constexpr const char* kUsersPrefix = "HEDDLE_CARGO_USERS_";

// In the target folder, once it holds instrumented C or C++.
constexpr const char* kHasObjectsFile = "has-instrumented-objects";

// Returns the exit code, or nothing if `path` names no tool.
[[nodiscard]] std::optional<int> runTool(const std::filesystem::path& path,
                                         const Fields& arguments);

// The parts of runTool. All throw std::exception.
[[noreturn]] void wrapRustc(const std::filesystem::path& tools, Fields command);
void recordLink(const Fields& arguments);
void makeExecutable(const Fields& arguments);
[[nodiscard]] std::string usersValueOf(const std::string& variable);

}  // namespace heddle::cargo
