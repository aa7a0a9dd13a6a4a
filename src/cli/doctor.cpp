// `heddle doctor`: lists the tools that Heddle has found, and tries each language on a tiny
// program.
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <filesystem>
#include <utility>

#include "cli/commands.hpp"
#include "cli/debugger.hpp"
#include "cli/smoke_tests.hpp"
#include "cli/supervisor.hpp"
#include "compile/build.hpp"
#include "compile/cache.hpp"
#include "compile/cache_limit.hpp"
#include "compile/cxx_library.hpp"
#include "compile/process.hpp"
#include "compile/rustc.hpp"
#include "compile/toolchain.hpp"
#include "diagnostics/symbolizer.hpp"
#include "report/text.hpp"
#include "report/verdict.hpp"
#include "workers/mpi_plugin.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;
using compile::BuildError;

struct Need {
  const char* name;
  std::string (*find)();  // throws a BuildError that says how to get it
  const char* onlyFor;    // null if no program can be checked without it
};

template <fs::path (*Find)()>
std::string pathOf() {
  return Find();
}

std::string findProgram(const char* name, const char* package) {
  if (const auto path = heddle::findProgram(name)) return *path;
  throw BuildError(fmt::format("cannot find {}; install the Debian package {}", name, package));
}

std::string findOwn(const fs::path& part) {
  const fs::path path = compile::includeFolder().parent_path() / part;
  if (fs::exists(path)) return path;
  throw BuildError(fmt::format("{} is missing; build or install Heddle again", path.string()));
}

std::string findRust() {
  compile::requireSupportedRustc();
  const std::string version = compile::run({compile::findRustc(), "-V"}).output;
  return fmt::format("{}, {}", compile::findRustc().string(),
                     version.substr(0, version.find_first_of("(\n") - 1));
}

std::string findMpi() {
  const fs::path plugin = compile::includeFolder().parent_path() / "lib" / workers::kMpiPluginFile;
  if (!fs::exists(plugin)) {
    throw BuildError("install the Debian package libopenmpi-dev, and build Heddle again");
  }
  return heddle::findProgram("srun") ? findProgram("srun", "slurm-client")
                                     : findProgram("mpirun", "openmpi-bin");
}

std::string findCache() {
  const fs::path folder = compile::cacheFolder();
  std::error_code error;
  create_directories(folder, error);
  if (error || access(folder.c_str(), W_OK) != 0) {
    throw BuildError(
        fmt::format("cannot write `{}`; set HEDDLE_CACHE to another folder", folder.string()));
  }
  return fmt::format("{}, {} of {} MiB used", folder.string(), compile::cacheSize(folder) >> 20,
                     compile::cacheLimit() >> 20);
}

constexpr auto kNeeds = std::to_array<Need>({
    {"clang", pathOf<compile::findClang>, nullptr},
    {"linker", pathOf<compile::findLinker>, nullptr},
    {"C library", pathOf<compile::findLibcFolder>, nullptr},
    {"GCC libraries", pathOf<compile::findGccFolder>, nullptr},
    {"libstdc++", [] { return compile::findCxxLibrary({}).folder.string(); }, "C++ programs"},
    {"Heddle runtime", pathOf<compile::findRuntimeLibrary>, nullptr},
    {"Heddle headers", [] { return findOwn("include/heddle"); }, "<heddle/heddle.h>"},
    {"Heddle crate", [] { return findOwn("share/heddle/rust/heddle"); }, "`use heddle` in Rust"},
    {"symbolizer", [] { return findProgram(runtime::symbolizerProgram(), "llvm-22"); },
     "source lines in reports"},
    {"rustc", findRust, "Rust programs"},
    {"cargo", [] { return findProgram("cargo", "cargo-web, or use rustup"); }, "cargo heddle"},
    {"gdb", pathOf<findDebugger>, "heddle replay --debug"},
    {"MPI", findMpi, "mpirun and srun"},
    {"Graphviz", [] { return findProgram("dot", "graphviz"); }, "drawing what --dot writes"},
    {"cache", findCache, "quick builds"},
});

void printRow(const char* state, const char* name, std::string_view detail) {
  for (const std::string_view line : report::linesOf(detail)) {
    fmt::print("{:<8} {:<15} {}\n", std::exchange(state, ""), std::exchange(name, ""),
               report::printable(line));
  }
  std::fflush(stdout);  // the next may take a few seconds
}

// Returns whether it is there.
bool show(const Need& need) try {
  printRow("found", need.name, need.find());
  return true;
} catch (const BuildError& error) {
  printRow("missing", need.name,
           need.onlyFor == nullptr
               ? error.what()
               : fmt::format("{} (needed only for {})", error.what(), need.onlyFor));
  return false;
}

bool showSmokeTest(const char* language, const char* extension, const fs::path& scratch) try {
  printRow("works", language, runSmokeTest(extension, scratch));
  return true;
} catch (const BuildError& error) {
  printRow("broken", language, error.what());
  return false;
}

int diagnose(const fs::path& scratch) {
  bool hasTools = true;
  bool hasRust = false;
  for (const Need& need : kNeeds) {
    const bool isThere = show(need);
    hasTools &= isThere || need.onlyFor != nullptr;
    hasRust |= isThere && need.find == findRust;
  }
  bool works = hasTools;
  if (hasTools) {
    works &= showSmokeTest("C", ".c", scratch);
    works &= showSmokeTest("C++", ".cpp", scratch);
    if (hasRust) works &= showSmokeTest("Rust", ".rs", scratch);
  }
  fmt::print("\nHeddle {}\n", works ? hasRust ? "is ready." : "is ready, but not for Rust."
                              : hasTools
                                  ? "cannot check programs in a language that is marked `broken`."
                                  : "can check only litmus tests and TPL until this is mended.");
  std::fflush(stdout);
  return exitCodeOf(works ? Verdict::Ok : Verdict::Error, false);
}

int runDoctor(const std::vector<std::string>& trailing) {
  if (!trailing.empty()) throw UsageError("`heddle doctor` takes no arguments");
  Supervisor supervisor;
  const ExitStatus status = supervisor.run([&] { return diagnose(supervisor.scratch()); });
  return status.signal == 0 ? status.code : exitCodeOf(Verdict::Error, false);
}

}  // namespace

Runner defineDoctor(CLI::App& /*command*/) { return runDoctor; }

}  // namespace heddle::cli
