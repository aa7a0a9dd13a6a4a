#include "cargo/test_list.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "suite/records.hpp"

namespace heddle::cargo {
namespace {

// As compile/support/rust_harness.rs writes them.
constexpr std::size_t kFieldsOfTest = 6;

std::vector<TestCase> testsOf(const Program& program) {
  const Recipe& recipe = program.recipe;
  if (!exists(recipe.testList())) {
    return {{.program = &program, .name = recipe.crate, .hasHarness = false}};
  }
  const std::optional<Fields> fields = decode(readFile(recipe.testList()));
  if (!fields || fields->size() % kFieldsOfTest != 0) {
    throw std::runtime_error(
        fmt::format("`{}` is damaged; run again with --no-cache", recipe.testList().string()));
  }
  std::vector<TestCase> tests;
  for (auto field = fields->begin(); field != fields->end(); field += kFieldsOfTest) {
    tests.push_back({.program = &program,
                     .name = field[0],
                     .isBenchmark = field[1] == "benchmark",
                     .ignored = field[2] == "ignored",
                     .ignoredBecause = field[3],
                     .shouldPanic = field[4] == "panics",
                     .expectedPanic = field[5]});
  }
  std::ranges::sort(tests, {}, &TestCase::name);
  return tests;
}

bool isSelected(const TestCase& test, const Selection& selection) {
  // As under cargo, it is given the arguments and may do with them as it likes.
  if (!test.hasHarness) return true;
  const auto matches = [&](const std::string& filter) {
    return selection.exact ? test.name == filter : test.name.find(filter) != std::string::npos;
  };
  return (selection.filters.empty() || std::ranges::any_of(selection.filters, matches)) &&
         std::ranges::none_of(selection.skips, matches) &&
         (test.ignored || !selection.onlyIgnored) &&
         !(test.shouldPanic && selection.excludeShouldPanic);
}

}  // namespace

TestList selectTests(const Built& built, const Selection& selection) {
  TestList list;
  for (const Program& program : built.programs) {
    for (TestCase& test : testsOf(program)) {
      if (!isSelected(test, selection)) {
        list.filteredOut++;
        continue;
      }
      if (selection.onlyIgnored || selection.includeIgnored) test.ignored = false;
      test.capturesOutput = !selection.noCapture;
      list.tests.push_back(std::move(test));
    }
  }
  return list;
}

suite::Test toSuiteTest(const TestCase& test, const Built& built, Settings settings) {
  const Program& program = *test.program;
  const Recipe& recipe = program.recipe;
  suite::Test result{
      .name = test.name,
      .group = fmt::format("{} ({})", recipe.package, recipe.source),
      .executable = recipe.executable(),
      .arguments = test.hasHarness ? Fields{"--exact", test.name} : program.arguments,
      .environment = program.environment,
      .ignored = test.ignored,
      .ignoredBecause = test.ignoredBecause};
  if (test.hasHarness && !test.capturesOutput) result.arguments.emplace_back("--nocapture");
  result.arguments.insert(result.arguments.begin(), recipe.executable());
  const std::filesystem::path checkpoints = built.folder / "checkpoints";
  create_directories(checkpoints);
  settings.checkpointFile = checkpoints / (suite::fileStemOf(result) + ".checkpoint");
  settings.programFolder = program.folder;
  result.settings = std::move(settings);
  return result;
}

}  // namespace heddle::cargo
