#include "cargo/tools.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "base/process.hpp"
#include "compile/driver/driver.hpp"

namespace heddle::cargo {
namespace {

namespace fs = std::filesystem;

void record(const Fields& fields) {
  writeFile(environmentVariable(kRecordsVariable), encode({encode(fields)}), std::ios::app);
}

void recordRun(const Fields& command) {
  Fields environment;
  for (char** variable = environ; *variable != nullptr; variable++) {
    environment.emplace_back(*variable);
  }
  record({"run", encode(command), encode(environment), fs::current_path(),
          environmentVariable("CARGO_PKG_NAME")});
}

[[noreturn]] void becomeUsers(const char* variable, const char* otherwise,
                              const Fields& arguments) {
  const std::string value = usersValueOf(variable);
  std::istringstream words(value);  // as in CC="ccache cc"
  Fields command{std::istream_iterator<std::string>(words), {}};
  if (findProgram(value)) command = {value};
  if (command.empty()) command = {otherwise};
  command.insert(command.end(), arguments.begin(), arguments.end());
  replaceProcess(command);
}

void runRustdoc(const Fields& arguments) {
  if (std::ranges::count(arguments, "--test") == 0) becomeUsers("RUSTDOC", "rustdoc", arguments);
  record({"doc", environmentVariable("CARGO_PKG_NAME")});
}

// Cargo tells a build script the `cfg` of the crate that it serves. C for a proc macro, or for
// another build script, runs during the build, and so must stay as it is.
int runCompiler(const Fields& arguments, bool isCxx) {
  if (std::getenv("CARGO_CFG_HEDDLE") == nullptr) {
    becomeUsers(isCxx ? "CXX" : "CC", isCxx ? "c++" : "cc", arguments);
  }
  writeFile(fs::path(environmentVariable(kFolderVariable)) / kHasObjectsFile, "");
  return compile::driver::run(arguments, isCxx);
}

}  // namespace

std::optional<int> runTool(const fs::path& path, const Fields& arguments) {
  const std::string name = path.filename();
  if (std::ranges::count(kTools, name) == 0) return std::nullopt;
  try {
    if (name == kCcTool || name == kCxxTool) return runCompiler(arguments, name == kCxxTool);
    if (name == kRustcTool) wrapRustc(path.parent_path(), arguments);
    if (name == kLinkerTool) recordLink(arguments);
    if (name == kRunnerTool) recordRun(arguments);
    if (name == kRustdocTool) runRustdoc(arguments);
    if (name == kMakerTool) makeExecutable(arguments);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}{}\n", name == kMakerTool ? "" : "cargo heddle: error: ", error.what());
    return 1;
  }
}

std::string usersValueOf(const std::string& variable) {
  return environmentVariable((kUsersPrefix + variable).c_str());
}

}  // namespace heddle::cargo
