#include "compile/rust_program.hpp"

#include <fmt/core.h>

#include "compile/cache.hpp"
#include "compile/codegen.hpp"
#include "compile/debug_variables.hpp"
#include "compile/error.hpp"
#include "compile/link.hpp"
#include "compile/passes/globals.hpp"
#include "compile/passes/pipeline.hpp"
#include "compile/rust_libraries.hpp"
#include "compile/rust_tests.hpp"
#include "compile/rustc.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

struct Libraries {
  explicit Libraries(const std::vector<fs::path>& rlibs) {
    if (rlibs.empty() || !isNamed(rlibs.back(), "compiler_builtins")) {
      throw BuildError(
          "rustc did not link its standard library statically; remove -Cprefer-dynamic");
    }
    builtins = rlibs.back();
    bool hasReachedStd = false;
    for (const fs::path& rlib : llvm::drop_end(rlibs)) {
      const bool isToolchains = rlib.parent_path() == builtins.parent_path();
      hasReachedStd |= isToolchains && isNamed(rlib, "std");
      (!isToolchains ? crates : hasReachedStd ? standard : extras).push_back(rlib);
    }
    if (!hasReachedStd) throw BuildError("a program without `std` cannot be checked");
  }

  static bool isNamed(const fs::path& rlib, std::string_view crate) {
    return rlib.filename().string().starts_with(fmt::format("lib{}-", crate));
  }

  std::vector<fs::path> crates;
  std::vector<fs::path> extras;    // the toolchain's that `std` does not need, such as `test`
  std::vector<fs::path> standard;  // instrumented once, and cached
  fs::path builtins;
};

}  // namespace

bool linkRustProgram(const RustProgram& program) {
  requireSupportedRustc();
  const Libraries libraries(program.rlibs);
  ModuleSet modules;
  for (const fs::path& bitcode : program.bitcode) modules.addCompiled(bitcode);
  const bool hasTests = redirectTestMain(modules.joined());
  if (hasTests) modules.addCompiled(compileRustHarness(program.scratch / "harness"));

  LinkRequest linking;
  linking.flags = {"--start-lib"};
  for (const auto& rlibs : {libraries.crates, libraries.extras}) {
    for (const fs::path& rlib : rlibs) {
      for (const fs::path& object : addNeededParts(modules, rlib, program.scratch)) {
        linking.flags.push_back(asArgument(object));
      }
    }
  }
  linking.flags.emplace_back("--end-lib");
  for (const std::string& flag : program.linkerFlags) {
    const bool isCxxLibrary = flag == "-lstdc++" || flag == "-lc++";
    linking.needsCxxLibrary |= isCxxLibrary;
    if (!isCxxLibrary) linking.flags.push_back(flag);
  }

  llvm::Module& module = modules.joined();
  hideRustSymbols(module);
  if (hasTests) listGoalsByFunction(module);
  const auto target = targetFor(module);
  keepVariables(module);  // each failure leaves a checkpoint
  instrument(module, *target);
  defineProgramRecord(module);
  const fs::path object = program.scratch / "program.o";
  emitObject(module, *target, object);

  linking.objects = {
      object, instrumentedStandardLibrary(libraries.standard, program.useCache ? cacheFolder() : "",
                                          program.scratch)};
  linking.archives = {libraries.builtins};
  linking.executable = program.executable;
  link(linking);
  return hasTests;
}

}  // namespace heddle::compile
