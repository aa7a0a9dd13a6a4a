// `heddle launch`, which only an executable that `heddle cc` linked calls. It reads the options
// that the user has left in the environment, and runs the executable again with them.

#include "options/launch.hpp"
#include "base/process.hpp"
#include "cli/google_test.hpp"
#include "cli/options.hpp"
#include "cli/relax.hpp"
#include "report/declarations.hpp"
#include "report/print.hpp"

namespace heddle::cli {
namespace {

void parseOptions(suite::Options& options) {
  Settings& settings = options.settings;
  CLI::App app(fmt::format("The options that {} may hold.", kOptionsVariable), kOptionsVariable);
  app.allow_extras()->option_defaults()->take_last();
  addOptions(app, Group::Search, settings);
  addPositive(app, "-j", options.jobs, "Most tests or workers to run at once (default: all cores)");
  addOptions(app, Group::Limits, settings);
  addOptions(app, Group::LargeSearches, settings);
  addOptions(app, Group::Fixes, settings);
  app.add_flag("--relax", options.relaxes,
               "List the orders that can be weakened with the tests still ok");
  addOptions(app, Group::Output, settings);
  addOption(app, "--checkpoint", settings)
      ->description("Save a failure in this file; for GoogleTest, in this folder")
      ->type_name("PATH");
  app.add_option("--output-dir", options.outputFolder,
                 "For GoogleTest: write each test's report and a CSV summary there")
      ->type_name("FOLDER");
  try {
    app.parse(environmentVariable(kOptionsVariable));
  } catch (const CLI::Success&) {
    throw UsageError(app.help());  // not status 0, since nothing was checked
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("{}: {}", kOptionsVariable, error.what()));
  }
  if (!app.remaining().empty()) {
    throw UsageError(fmt::format("{0}: unknown option `{1}`; see {0}=--help", kOptionsVariable,
                                 app.remaining().front()));
  }
  checkLargeSearchOptions(settings);
  if (!settings.racesFile.empty()) static_cast<void>(report::readDeclarations(settings.racesFile));
}

[[noreturn]] void become(const std::string& executable, const std::vector<std::string>& arguments,
                         const suite::Options& options) {
  Settings settings = options.settings;
  settings.workers = options.jobs;
  settings.showOutput = true;
  setenv(kSettingsVariable, encodeSettings(settings).c_str(), 1);
  if (settings.format != Format::Human) setenv(kStageVariable, "check", 1);
  replaceProcess(executable, arguments);
}

}  // namespace

int runLaunch(const std::vector<std::string>& arguments) {
  suite::Options options;
  try {
    if (arguments.size() < 3) throw UsageError("`heddle launch` is for Heddle's own use");
    const bool isSuite = arguments[0] == kGoogleTestKind;
    if (isSuite) options.settings.search.timeoutSeconds = suite::kDefaultTimeoutSeconds;
    options.settings.subject = std::filesystem::path(arguments[1]).filename();
    parseOptions(options);
    const Settings& settings = options.settings;
    if (isSuite && (!settings.resumeFile.empty() || settings.shards != 0)) {
      throw UsageError(fmt::format("{}: --resume and --shard are for one search, not for a suite",
                                   kOptionsVariable));
    }
    const std::vector own(arguments.begin() + 2, arguments.end());
    if (isSuite) return checkGoogleTests(arguments[1], own, options);
    if (options.relaxes) {
      unsetenv(kStageVariable);
      return runOrRelax(
          {{.name = own[0], .executable = arguments[1], .arguments = own, .settings = settings}},
          options);
    }
    become(arguments[1], own, options);
  } catch (const std::exception& error) {
    return report::printError(error.what(), options.settings);
  }
}

}  // namespace heddle::cli
