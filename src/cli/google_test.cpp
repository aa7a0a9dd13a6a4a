#include "cli/google_test.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/relax.hpp"
#include "compile/process.hpp"
#include "options/launch.hpp"
#include "report/text.hpp"
#include "suite/records.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

// These would make a process run no test or its test twice, or write a file.
constexpr const char* kDroppedFlags[] = {"--gtest_output", "--gtest_repeat",
                                         "--gtest_stream_result_to"};
constexpr const char* kDroppedVariables[] = {"GTEST_OUTPUT",           "GTEST_REPEAT",
                                             "GTEST_STREAM_RESULT_TO", "XML_OUTPUT_FILE",
                                             "GTEST_TOTAL_SHARDS",     "TEST_PREMATURE_EXIT_FILE",
                                             "GTEST_SHARD_INDEX",      "GTEST_SHARD_STATUS_FILE",
                                             "GTEST_FLAGFILE"};

void dropUnusable(std::vector<std::string>& arguments, std::vector<std::string>& notes) {
  const auto note = [&](const char* name) {
    notes.push_back(fmt::format("{} has no effect under Heddle", name));
  };
  for (const char* flag : kDroppedFlags) {
    const auto isFlag = [&](const std::string& argument) { return argument.starts_with(flag); };
    if (std::erase_if(arguments, isFlag) != 0) note(flag);
  }
  for (const char* name : kDroppedVariables) {
    if (std::getenv(name) != nullptr) note(name);
    unsetenv(name);
  }
}

bool wantsDisabled(const std::vector<std::string>& arguments) {
  constexpr std::string_view kFlag = "--gtest_also_run_disabled_tests";
  const std::string variable = environmentVariable("GTEST_ALSO_RUN_DISABLED_TESTS");
  bool wanted = !variable.empty() && variable != "0";
  for (const std::string& argument : arguments) {
    if (argument.starts_with(kFlag))
      wanted = argument.find_first_of("0fF", kFlag.size()) != kFlag.size() + 1;
  }
  return wanted;
}

// The list has a line `Suite.` for each suite and then `  Test` for each test, with remarks after
// `  # `. The program's own output may surround it.
std::vector<std::string> listTests(const fs::path& executable, std::vector<std::string> arguments) {
  arguments.front() = executable;
  arguments.emplace_back("--gtest_list_tests");
  const compile::Finished listing = compile::run(arguments);
  // A `main` that does not pass on its arguments has run the tests in place of listing them.
  if (listing.output.find("[==========]") != std::string::npos) return {};
  if (!listing.succeeded) {
    throw UsageError(fmt::format("`{}` fails to list its tests:\n{}",
                                 executable.filename().string(), listing.output));
  }
  std::vector<std::string> names;
  std::string suite;
  for (std::string_view line : report::linesOf(listing.output)) {
    line = line.substr(0, line.find("  # "));
    if (!line.starts_with("  ")) {
      if (line.ends_with('.')) suite = line;
    } else if (!suite.empty()) {
      names.push_back(suite + std::string(line.substr(2)));
    }
  }
  return names;
}

bool isDisabled(const std::string& name) {
  return name.starts_with("DISABLED_") || name.find(".DISABLED_") != std::string::npos ||
         name.find("/DISABLED_") != std::string::npos;
}

// A filter cannot quote its own operators, but `?` matches any of them.
std::string filterFor(std::string name) {
  std::ranges::replace_if(name, [](char c) { return c == ':' || c == '-' || c == '*'; }, '?');
  return "--gtest_filter=" + name;
}

// In GoogleTest's words, which gtest_discover_tests has ctest look for.
void markSkipped(suite::Outcome& outcome) {
  if (outcome.verdict == Verdict::Ok &&
      report::contains(outcome.assumptions, report::kTestSkipped)) {
    outcome.remark = "[  SKIPPED ]";
  }
}

}  // namespace

int checkGoogleTests(const fs::path& executable, std::vector<std::string> arguments,
                     suite::Options options) {
  unsetenv(kStageVariable);
  dropUnusable(arguments, options.notes);
  const suite::Test whole{.name = executable.filename(),
                          .group = executable.filename(),
                          .executable = executable,
                          .arguments = arguments,
                          .settings = options.settings,
                          .judge = markSkipped};
  std::vector<suite::Test> tests;
  for (const std::string& name : listTests(executable, arguments)) {
    suite::Test& test = tests.emplace_back(whole);
    test.name = name;
    test.arguments.push_back(filterFor(name));
    // Heddle can then show where an exception was thrown.
    test.arguments.emplace_back("--gtest_catch_exceptions=0");
    test.ignored = isDisabled(name) && !wantsDisabled(arguments);
  }
  if (tests.empty()) {
    options.notes.emplace_back("the program lists no test, so it was checked as a whole");
    tests.push_back(whole);
  }
  const bool isChosen = !options.settings.checkpointFile.empty();
  const fs::path checkpoints = fs::absolute(isChosen ? options.settings.checkpointFile
                                                     : executable.string() + ".checkpoints");
  std::error_code error;
  create_directories(checkpoints, error);
  if (error && isChosen) {
    throw UsageError(
        fmt::format("cannot make the folder `{}`: {}", checkpoints.string(), error.message()));
  }
  for (suite::Test& test : tests) {
    if (error) break;  // an installed program's own folder may be read-only
    test.settings.checkpointFile = checkpoints / (suite::fileStemOf(test) + ".heddle");
    test.settings.reuseCheckpoint = true;
  }
  return runOrRelax(tests, options);
}

}  // namespace heddle::cli
