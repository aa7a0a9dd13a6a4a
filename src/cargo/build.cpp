#include "cargo/build.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/process.hpp"
#include "cargo/executables.hpp"
#include "cargo/loom.hpp"
#include "cargo/target_folder.hpp"
#include "cargo/tools.hpp"
#include "compile/rustc.hpp"

namespace heddle::cargo {
namespace {

namespace fs = std::filesystem;
using Variables = std::map<std::string, std::string>;

fs::path findCargo() {
  const std::string caller = environmentVariable("CARGO");
  const std::optional<fs::path> path = findProgram(caller.empty() ? "cargo" : caller);
  if (!path) throw std::runtime_error("`cargo` is not in PATH; install Rust, as with rustup");
  return *path;
}

// Returns whether it succeeded.
bool runCargo(Fields arguments, const Variables& variables, int output,
              int errors = STDERR_FILENO) {
  arguments.insert(arguments.begin(), findCargo());
  const auto becomeCargo = [&] {
    for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
    try {
      replaceProcess(arguments);
    } catch (const std::exception& error) {
      fmt::print(stderr, "error: {}\n", error.what());
    }
    return EXIT_FAILURE;
  };
  return Subprocess::fork(becomeCargo, {.output = output, .errors = errors}, SIGTERM)
      .wait()
      .succeeded();
}

std::string askCargo(const Fields& arguments) {
  const Descriptor answer = makeMemoryFile();
  const Descriptor errors = makeMemoryFile();
  if (runCargo(arguments, {}, answer.number(), errors.number())) {
    return readFile(answer.path());
  }
  std::string reason = readFile(errors.path());
  if (reason.starts_with("error: ")) reason.erase(0, sizeof "error:");
  throw std::runtime_error(reason.empty() ? "cargo failed and did not say why" : reason);
}

// Cargo runs the compiler of its own release, unless it is given another.
void requireSupportedToolchain(const std::string& cargoVersion) {
  if (environmentVariable("RUSTC").empty()) return compile::requireSupportedRelease(cargoVersion);
  compile::requireSupportedRustc();
}

std::string hostTriple(const std::string& text) {
  constexpr std::string_view kKey = "\nhost: ";
  const std::size_t key = text.find(kKey);
  if (key == std::string::npos) throw std::runtime_error("`cargo -vV` names no host:\n" + text);
  const std::size_t start = key + kKey.size();
  return text.substr(start, text.find('\n', start) - start);
}

std::string metadataOf(const BuildRequest& request) {
  Fields arguments = {"metadata", "--no-deps", "--format-version=1"};
  arguments.insert(arguments.end(), request.workspaceArguments.begin(),
                   request.workspaceArguments.end());
  return askCargo(arguments);
}

fs::path usersTargetFolder(const BuildRequest& request) {
  if (!request.targetFolder.empty()) return absolute(request.targetFolder);
  return nlohmann::json::parse(metadataOf(request)).at("target_directory").get<std::string>();
}

// Sets each of the names to `tool`, which is given the first value that the user had set.
void replace(Variables& variables, const Fields& names, const std::string& tool) {
  std::string& users = variables[kUsersPrefix + names.back()];
  for (const std::string& name : names) {
    if (users.empty()) users = environmentVariable(name.c_str());
    variables[name] = tool;
  }
}

Variables variablesFor(const TargetFolder& folder, const std::string& triple) {
  std::string snake = triple;
  std::ranges::replace(snake, '-', '_');
  std::string upper = snake;
  for (char& letter : upper) letter = static_cast<char>(std::toupper(letter));

  // Tools go by their bare names where a space in a path would split it.
  Variables variables = {{"PATH", folder.tools().string() + ":" + environmentVariable("PATH")},
                         {"CARGO_TARGET_" + upper + "_RUNNER", kRunnerTool},
                         {"CARGO_BUILD_BUILD_DIR", folder.path()},
                         {"CARGO_INCREMENTAL", "0"},
                         {kFolderVariable, folder.path()}};
  replace(variables, {"RUSTC_WRAPPER"}, folder.tools() / kRustcTool);
  replace(variables, {"RUSTDOC"}, folder.tools() / kRustdocTool);
  replace(variables, {"CC_" + triple, "CC_" + snake, "HOST_CC", "CC"}, kCcTool);
  replace(variables, {"CXX_" + triple, "CXX_" + snake, "HOST_CXX", "CXX"}, kCxxTool);
  return variables;
}

void addProgram(const Fields& record, const Variables& ours, const std::string& triple,
                Built& built) {
  const Fields command = decode(record.at(1)).value();
  const fs::path folder = record.at(3);
  const std::optional<Recipe> recipe = readRecipe(folder / command.at(0));
  if (!recipe) {
    const fs::path inFolder = fs::weakly_canonical(folder / command[0])
                                  .lexically_relative(fs::weakly_canonical(built.folder / triple));
    if (*inFolder.begin() != "..") {
      throw std::runtime_error(fmt::format(
          "Heddle did not link `{}`; a rustc wrapper may have dropped its flags", command[0]));
    }
    built.notes.push_back(
        fmt::format("{} is not checked itself, since it runs in the compiler", record.at(4)));
    return;
  }
  Program program{*recipe, {command.begin() + 1, command.end()}, {}, folder};
  const Fields environment = decode(record[2]).value();
  for (const std::string& variable : environment) {
    if (!ours.contains(variable.substr(0, variable.find('=')))) {
      program.environment.push_back(variable);
    }
  }
  built.programs.push_back(std::move(program));
}

void readRecords(const std::string& text, const Variables& ours, const std::string& triple,
                 Built& built) {
  Fields documented;
  const Fields records = decode(text).value();
  for (const std::string& encoded : records) {
    const Fields record = decode(encoded).value();
    if (record.at(0) == "doc") documented.push_back(record.at(1));
    if (record[0] == "run") addProgram(record, ours, triple, built);
  }
  if (documented.empty()) return;
  built.notes.push_back(
      fmt::format("doc tests are not checked, if {} has any", fmt::join(documented, " or ")));
}

}  // namespace

Built build(const BuildRequest& request) try {
  const std::string version = askCargo({"-vV"});
  const std::string triple = hostTriple(version);
  requireSupportedToolchain(version);
  if (!request.target.empty() && request.target != triple) {
    throw std::runtime_error(
        fmt::format("Heddle runs the tests on this machine, so --target can only be `{}`", triple));
  }
  const std::string flags = encode(request.rustcFlags);
  const TargetFolder folder(usersTargetFolder(request) / request.folderName, triple, flags);
  // The records hold whole environments, so they are kept off the disk.
  const Descriptor records = makeMemoryFile();
  Variables variables = variablesFor(folder, triple);
  variables[kFlagsVariable] = flags;
  variables[kRecordsVariable] = records.path();

  // With --target, cargo keeps what runs during the build apart from what is checked.
  Fields arguments = {request.isRun ? "run" : "test", "--target", triple, "--target-dir",
                      folder.path()};
  const Fields patch = request.isForLoom ? loomPatch(metadataOf(request)) : Fields{};
  for (const Fields& more : {patch, request.workspaceArguments, request.arguments}) {
    arguments.insert(arguments.end(), more.begin(), more.end());
  }
  if (!runCargo(arguments, variables, STDERR_FILENO)) {
    throw std::runtime_error("the build failed; cargo has said why on standard error");
  }

  Built built{.folder = folder.path()};
  readRecords(readFile(records.path()), variables, triple, built);
  makeExecutables(built.programs, folder.tools(), request);
  return built;
} catch (const fs::filesystem_error& error) {
  throw std::runtime_error(
      fmt::format("cannot use `{}`: {}", error.path1().string(), error.code().message()));
}

}  // namespace heddle::cargo
