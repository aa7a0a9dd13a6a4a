// `heddle relax`.
#include "cli/relax.hpp"

#include <CLI/CLI.hpp>
#include <memory>

#include "cli/check.hpp"
#include "cli/program_check.hpp"
#include "diagnostics/owners.hpp"
#include "fixes/relax.hpp"
#include "report/print.hpp"
#include "workers/clock.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  CheckArguments check;
  std::vector<std::string> entries;
};

void requireWholeSearch(const Settings& settings) {
  if (settings.search.model != MemoryModel::Rc11) {
    throw UsageError("orders can only be relaxed under rc11, since the other models ignore some");
  }
  if (!settings.resumeFile.empty() || settings.shards != 0 || settings.samples != 0 ||
      settings.estimate) {
    throw UsageError(
        "to relax orders takes whole searches, and so no --resume, --shard, --sample "
        "or --estimate");
  }
}

std::vector<suite::Test> buildTests(const Arguments& arguments, compile::BuildRequest request,
                                    const fs::path& scratch) {
  std::vector<suite::Test> tests;
  for (const std::string& entry : arguments.entries) {
    request.entry = entry;
    request.scratch = scratch / std::to_string(tests.size());
    fs::create_directory(request.scratch);
    tests.push_back({.name = entry,
                     .executable = compile::build(request),
                     .arguments = {request.sources.front().stem()},
                     .settings = arguments.check.settings});
  }
  return tests;
}

int runRelax(Arguments& arguments, const std::vector<std::string>& trailing) {
  if (arguments.check.files.empty()) throw UsageError("no file to relax; try `heddle relax FILE`");
  requireWholeSearch(arguments.check.settings);
  const compile::BuildRequest request = requestFor(arguments.check, trailing);
  if (request.sources.front().extension() == ".litmus" ||
      request.sources.front().extension() == ".tpl") {
    throw UsageError("`heddle relax` takes C, C++ and Rust");
  }
  if (arguments.entries.empty()) arguments.entries = {request.entry};
  return runSupervised(arguments.check.settings, [&](const fs::path& scratch, Settings& settings) {
    const double start = workers::now();
    std::vector<suite::Test> tests = buildTests(arguments, request, scratch);
    settings.buildSeconds = workers::now() - start;
    return relaxTests(std::move(tests), settings);
  });
}

}  // namespace

int relaxTests(std::vector<suite::Test> tests, const Settings& settings) {
  requireWholeSearch(settings);
  std::erase_if(tests, [](const suite::Test& test) { return test.ignored; });
  if (tests.empty()) throw UsageError("no test is selected, so nothing would hold the orders");
  std::map<fs::path, runtime::Symbolizer> symbolizers;
  std::vector<fixes::Subject> subjects;
  for (suite::Test& test : tests) {
    runtime::Symbolizer& symbolizer =
        symbolizers.try_emplace(test.executable, test.executable).first->second;
    test.settings.workers = settings.workers;
    subjects.push_back({std::move(test), [&symbolizer](const runtime::CallStack& stack) {
                          return findCallers(symbolizer, stack);
                        }});
  }
  const double start = workers::now();
  report::Result result = fixes::relax(std::move(subjects));
  for (const auto& [executable, symbolizer] : symbolizers) {
    if (!symbolizer.trouble().empty()) throw UsageError(symbolizer.trouble());
  }
  result.buildSeconds = settings.buildSeconds;
  result.exploreSeconds = workers::now() - start;
  return report::print(result, settings);
}

int runOrRelax(const std::vector<suite::Test>& tests, const suite::Options& options) {
  if (!options.relaxes && !options.settings.patchFile.empty()) {
    throw UsageError("for a suite, --patch needs --relax; each test's own fix is in its report");
  }
  if (!options.relaxes) return suite::run(tests, options);
  Settings settings = options.settings;
  settings.workers = options.jobs;
  return relaxTests(tests, settings);
}

Runner defineRelax(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("FILE", arguments->check.files, "The program's source files")->type_name("");
  addCheckOptions(command, arguments->check);
  for (const char* name :
       {"--entry", "--fix-time", "--no-fix", "--checkpoint", "--time-floor", "--print-executions",
        "--dot", "--resume", "--shard", "--estimate", "--sample", "--seed", "--model"}) {
    command.remove_option(command.get_option(name));
  }
  command
      .add_option("--entry", arguments->entries, "A test to keep ok, in place of main; repeat it")
      ->group("The program")
      ->type_name("NAME")
      ->allow_extra_args(false)
      ->take_all();
  return [arguments](const std::vector<std::string>& trailing) {
    try {
      return runRelax(*arguments, trailing);
    } catch (const std::exception& error) {
      return report::printError(error.what(), arguments->check.settings);
    }
  };
}

}  // namespace heddle::cli
