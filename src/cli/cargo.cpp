// `cargo heddle`: builds a workspace's tests, and checks them as a suite.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <chrono>

#include "cli/cargo_options.hpp"
#include "cli/loom_options.hpp"
#include "cli/program_check.hpp"
#include "cli/relax.hpp"
#include "options/output_files.hpp"
#include "report/declarations.hpp"
#include "report/print.hpp"
#include "report/text.hpp"
#include "suite/records.hpp"

namespace heddle::cli {
namespace {

int checkBinary(const cargo::Built& built, const suite::Options& options) {
  if (built.programs.size() != 1) throw UsageError("cargo ran no binary that Heddle built");
  const cargo::Program& program = built.programs[0];
  const cargo::TestCase whole{.program = &program, .name = "main", .hasHarness = false};
  const suite::Test test = toSuiteTest(whole, built, options.settings);
  return options.relaxes ? runOrRelax({test}, options) : checkExecutable(test);
}

int listExecutables(const cargo::Built& built) {
  for (const cargo::Program& program : built.programs) {
    fmt::print(stderr, "  Executable {} ({})\n", program.recipe.source,
               program.recipe.executable().string());
  }
  return 0;
}

int listTests(const cargo::TestList& list, bool quiet) {
  std::size_t benchmarks = 0;
  for (const cargo::TestCase& test : list.tests) {
    fmt::print("{}: {}\n", test.name, test.isBenchmark ? "benchmark" : "test");
    if (test.isBenchmark) benchmarks++;
  }
  if (quiet) return 0;
  fmt::print("\n{}, {}\n", report::counted(list.tests.size() - benchmarks, "test"),
             report::counted(benchmarks, "benchmark"));
  return 0;
}

int checkTests(const cargo::Built& built, CargoArguments& arguments) {
  const cargo::TestList list = selectTests(built, arguments.selection);
  const auto hasHarness = [](const cargo::Program& program) {
    return exists(program.recipe.testList());
  };
  if (!arguments.unknownToHarness.empty() && std::ranges::any_of(built.programs, hasHarness)) {
    throw UsageError(fmt::format("unknown option `{}` after `--`; see `cargo heddle --help`",
                                 arguments.unknownToHarness[0]));
  }
  suite::Options& options = arguments.suite;
  std::vector<suite::Test> tests;
  tests.reserve(list.tests.size());
  for (const cargo::TestCase& test : list.tests) {
    tests.push_back(toSuiteTest(test, built, options.settings));
    tests.back().settings.buildSeconds = 0;
  }
  if ((arguments.onlyLists || arguments.onlyBuilds) && options.settings.format == Format::Json) {
    fmt::print("{}", suite::toJsonList(tests));
    return 0;
  }
  if (arguments.onlyLists) return listTests(list, options.quiet);
  if (arguments.onlyBuilds) return listExecutables(built);
  options.filteredOut = list.filteredOut;
  options.notes = built.notes;
  return runOrRelax(tests, options);
}

int runCargo(CargoArguments& arguments, const std::vector<std::string>& trailing) {
  completeCargoArguments(arguments, trailing);
  Settings& settings = arguments.suite.settings;
  settings.subject = "cargo heddle in " + std::filesystem::current_path().filename().string();
  if ((arguments.onlyLists || arguments.onlyBuilds) && report::wantsDocument(settings)) {
    options::copyReportFiles({}, settings);  // the last real run's are worth more than this error
    throw UsageError("--list and --no-run check nothing, so they write no HTML, JUnit or SARIF");
  }
  const std::string& races = settings.racesFile;
  if (!races.empty()) static_cast<void>(report::readDeclarations(races));  // before a long build
  settings.reuseCheckpoint = arguments.build.useCache;

  const auto start = std::chrono::steady_clock::now();
  const cargo::Built built = cargo::build(arguments.build);
  settings.buildSeconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (arguments.build.isRun) return checkBinary(built, arguments.suite);
  return checkTests(built, arguments);
}

}  // namespace

Runner defineCargo(CLI::App& command) {
  const auto arguments = std::make_shared<CargoArguments>();
  command.footer(
      "After `--`: FILTER, --exact, --skip FILTER, --ignored, --include-ignored, --list,\n"
      "--exclude-should-panic, --nocapture, --test-threads N, --quiet and --color, as for\n"
      "`cargo test`. With `run`, what follows `--` goes to the program.\n" +
      command.get_footer());
  addCargoOptions(command, *arguments);
  addLoomOptions(command, *arguments);
  return [arguments, &command](const std::vector<std::string>& trailing) {
    try {
      completeLoomOptions(command, *arguments);
      return runCargo(*arguments, trailing);
    } catch (const std::exception& error) {
      return report::printError(error.what(), arguments->suite.settings);
    }
  };
}

}  // namespace heddle::cli
