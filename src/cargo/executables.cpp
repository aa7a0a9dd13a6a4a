#include "cargo/executables.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <deque>

#include "cargo/target_folder.hpp"
#include "cargo/tools.hpp"
#include "compile/process.hpp"
#include "compile/rust_program.hpp"
#include "report/palette.hpp"
#include "report/print.hpp"
#include "report/text.hpp"

namespace heddle::cargo {

namespace fs = std::filesystem;

namespace {

constexpr const char* kUseCache = "cached";

std::string titleOf(const Recipe& recipe) {
  return fmt::format("{} ({})", recipe.package, recipe.source);
}

struct Job {
  Job(const Recipe& of, const Command& command) : recipe(of), process(command) {}

  void finish() {
    const compile::Finished maker = process.wait();
    if (maker.succeeded) return;
    throw std::runtime_error(
        fmt::format("cannot make an executable of {}: {}", titleOf(recipe), maker.output));
  }

  const Recipe& recipe;
  compile::Process process;
};

}  // namespace

void makeExecutables(const std::vector<Program>& programs, const fs::path& tools,
                     const BuildRequest& request) {
  const report::Palette paint{report::wantsColour(stderr)};
  std::deque<Job> running;
  for (const Program& program : programs) {
    const Recipe& recipe = program.recipe;
    if (request.useCache && exists(recipe.executable()) &&
        readFile(recipe.stamp()) == identityOfHeddle()) {
      continue;
    }
    if (running.size() >= request.jobs) {
      running.front().finish();
      running.pop_front();
    }
    if (!request.quiet) {
      fmt::print(stderr, "{} {}\n", paint(report::Tone::Good, "   Preparing"),
                 report::printable(titleOf(recipe)));
    }
    const fs::path file = recipe.folder / "recipe.txt";
    writeRecipe(recipe, file);
    running.emplace_back(
        recipe, Command{tools / kMakerTool, file, request.useCache ? kUseCache : "afresh"});
  }
  for (Job& job : running) job.finish();
}

void makeExecutable(const Fields& arguments) {
  const Recipe recipe = readRecipe(arguments.at(0)).value();
  fs::current_path(recipe.rustcFolder);
  setenv("RUSTC", recipe.rustc.c_str(), 1);
  const compile::RustProgram program{.bitcode = {recipe.bitcode.begin(), recipe.bitcode.end()},
                                     .rlibs = {recipe.rlibs.begin(), recipe.rlibs.end()},
                                     .linkerFlags = recipe.linkerFlags,
                                     .useCache = arguments.at(1) == kUseCache,
                                     .scratch = recipe.folder / "scratch.d",
                                     .executable = recipe.executable()};
  for (const fs::path& old : {recipe.stamp(), recipe.testList(), program.scratch}) remove_all(old);
  create_directories(program.scratch);
  if (compile::linkRustProgram(program)) {
    // If it fails before `main`, it is then checked as a program, which shows why.
    const compile::Finished list = compile::run({recipe.executable(), "--list"});
    const std::string text = list.output.empty() ? "" : list.output + "\n";
    if (list.succeeded && decode(text)) writeFile(recipe.testList(), text);
  }
  remove_all(program.scratch);
  writeFile(recipe.stamp(), identityOfHeddle());
}

}  // namespace heddle::cargo
