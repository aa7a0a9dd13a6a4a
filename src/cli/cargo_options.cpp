#include "cli/cargo_options.hpp"

#include "cli/options.hpp"

namespace heddle::cli {
namespace {

struct CargoOption {
  const char* names;
  const char* value;  // null for a flag
  const char* description;
};

constexpr CargoOption kSelectionOptions[] = {
    {"-p,--package", "SPEC", "Check this package"},
    {"--workspace,--all", nullptr, "Check every package of the workspace"},
    {"--exclude", "SPEC", "Leave out this package"},
    {"--lib", nullptr, "Check the library's tests"},
    {"--bins", nullptr, "Check the tests of all binaries"},
    {"--bin", "NAME", "Check this binary's tests, or with `run` the binary"},
    {"--examples", nullptr, "Check the tests of all examples"},
    {"--example", "NAME", "Check this example's tests, or with `run` the example"},
    {"--tests", nullptr, "Check all targets that have `test = true`"},
    {"--test", "NAME", "Check this test target"},
    {"--benches", nullptr, "Check all targets that have `bench = true`"},
    {"--bench", "NAME", "Check this benchmark target"},
    {"--all-targets", nullptr, "Check all targets"},
    {"-F,--features", "FEATURES", "Turn on these features"},
    {"--all-features", nullptr, "Turn on every feature"},
    {"--no-default-features", nullptr, "Turn off the default features"},
    {"-r,--release", nullptr, "Use the release profile, though without optimisation"},
    {"--profile", "NAME", "Use this profile, likewise"},
    {"--ignore-rust-version", nullptr, "Ignore `rust-version` in packages"},
    {"--future-incompat-report", nullptr, "Report code that a later rustc will reject"},
    {"--timings", nullptr, "Write a report on the build's times"},
    {"--color", "WHEN", "Colour cargo's messages: auto, always or never"},
    {"-v,--verbose", nullptr, "Have cargo say more"},
};

constexpr CargoOption kWorkspaceOptions[] = {
    {"--manifest-path", "FILE", "The Cargo.toml to start from"},
    {"--config", "KEY=VALUE|FILE", "Override cargo's configuration"},
    {"--locked", nullptr, "Do not change Cargo.lock"},
    {"--offline", nullptr, "Do not use the network"},
    {"--frozen", nullptr, "Both of those"},
    {"-Z", "FLAG", "One of cargo's unstable flags"},
};

void passOn(CLI::App& command, const CargoOption& option, cargo::Fields& destination) {
  const std::string names = option.names;
  const std::string name = names.substr(0, names.find(','));
  if (option.value == nullptr) {
    const auto add = [name, &destination](std::int64_t count) {
      if (count > 0) destination.insert(destination.end(), count, name);
    };
    command.add_flag_function(names, add, option.description);
    return;
  }
  const auto add = [name, &destination](const cargo::Fields& values) {
    for (const std::string& value : values) destination.insert(destination.end(), {name, value});
  };
  command.add_option_function<cargo::Fields>(names, add, option.description)
      ->type_name(option.value)
      ->allow_extra_args(false)
      ->take_all();
}

void addBuildOptions(CLI::App& command, CargoArguments& arguments) {
  cargo::BuildRequest& build = arguments.build;
  command.option_defaults()->group("As for cargo");
  for (const CargoOption& option : kSelectionOptions) passOn(command, option, build.arguments);
  for (const CargoOption& option : kWorkspaceOptions)
    passOn(command, option, build.workspaceArguments);
  command.add_option("--target-dir", build.targetFolder, "Build in `heddle` inside this folder")
      ->type_name("FOLDER");
  command.add_option("--target", build.target, "Only this machine's is possible")
      ->type_name("TRIPLE");
  command.add_flag("--no-run", arguments.onlyBuilds, "Build the tests, and check none");
  command.add_flag("--no-fail-fast")
      ->description("Has no effect: a failure never stops the other tests");
  command.add_flag("-q,--quiet", build.quiet, "Show only the tests that are not ok");
  const auto refuseDoc = [] {
    throw UsageError("doc tests cannot be checked; move the code into a #[test] function");
  };
  command.add_flag_callback("--doc", refuseDoc)->group("");
}

void parseHarnessOptions(CargoArguments& arguments, const std::vector<std::string>& trailing) {
  cargo::Selection& selection = arguments.selection;
  suite::Options& suite = arguments.suite;
  cargo::Fields filters;
  std::string colour;
  CLI::App harness;
  harness.set_help_flag();
  harness.allow_extras()->option_defaults()->take_last();
  harness.add_option("FILTER", filters)->take_all();
  harness.add_option("--skip", selection.skips)->allow_extra_args(false)->take_all();
  harness.add_flag("--exact", selection.exact);
  harness.add_flag("--ignored", selection.onlyIgnored);
  harness.add_flag("--include-ignored", selection.includeIgnored);
  harness.add_flag("--exclude-should-panic", selection.excludeShouldPanic);
  harness.add_flag("--list", arguments.onlyLists);
  harness.add_flag("--show-output", suite.settings.showOutput);
  harness.add_flag_callback("--nocapture,--no-capture",
                            [&] { selection.noCapture = suite.settings.showOutput = true; });
  harness.add_flag("-q,--quiet", suite.quiet);
  harness.add_flag("--test");
  harness.add_option("--color", colour)->check(CLI::IsMember({"auto", "always", "never"}));
  addPositive(harness, "--test-threads", suite.jobs, "");
  const auto setFormat = [&](const std::string& name) {
    if (name == "terse") suite.quiet = true;
    if (name == "terse" || name == "pretty") return;
    throw UsageError("after `--`, --format needs pretty or terse; `--format json` goes before it");
  };
  harness.add_option_function<std::string>("--format", setFormat);
  harness.parse(std::vector(trailing.rbegin(), trailing.rend()));
  arguments.unknownToHarness = harness.remaining();
  selection.filters.insert(selection.filters.end(), filters.begin(), filters.end());
  if (colour == "always") suite.settings.colour = true;
  if (colour == "never") setenv("NO_COLOR", "1", 1);
}

}  // namespace

void addCargoOptions(CLI::App& command, CargoArguments& arguments) {
  Settings& settings = arguments.suite.settings;
  settings.search.timeoutSeconds = suite::kDefaultTimeoutSeconds;
  command
      .add_option("FILTER", arguments.words,
                  "Check only the tests whose names contain this. `run` checks a binary instead")
      ->type_name("");
  command.option_defaults()->take_last();
  addBuildOptions(command, arguments);
  addOptions(command, Group::Search, settings);
  addPositive(command, "-j,--jobs", arguments.suite.jobs,
              "Most jobs to build and to check with (default: all cores)");
  command.add_flag_callback(
      "--no-cache", [&] { arguments.build.useCache = false; },
      "Instrument afresh, and search again where a failure is saved");
  addOptions(command, Group::Limits, settings);
  addOptions(command, Group::Fixes, settings);
  command.add_flag("--relax", arguments.suite.relaxes,
                   "List the orders that can be weakened with the tests still ok");
  addOptions(command, Group::Output, settings);
  command
      .add_option("--output-dir", arguments.suite.outputFolder,
                  "Write each test's report there, and summary.csv")
      ->type_name("FOLDER");
}

void completeCargoArguments(CargoArguments& arguments, const std::vector<std::string>& trailing) {
  cargo::BuildRequest& build = arguments.build;
  std::vector<std::string>& words = arguments.words;
  build.isRun = !words.empty() && words[0] == "run";
  if (build.isRun || (!words.empty() && words[0] == "test")) words.erase(words.begin());
  if (build.isRun && (arguments.onlyBuilds || !arguments.suite.outputFolder.empty())) {
    throw UsageError("`cargo heddle run` takes neither --no-run nor --output-dir");
  }

  build.jobs = arguments.suite.jobs != 0 ? arguments.suite.jobs : usableCores();
  if (arguments.suite.jobs != 0) build.arguments.push_back(fmt::format("-j{}", build.jobs));
  if (build.quiet) build.arguments.emplace_back("--quiet");
  arguments.suite.quiet = build.quiet;
  // Cargo takes one filter, and then builds no examples and asks for no doc tests.
  const auto rest = words.begin() + (words.empty() ? 0 : 1);
  build.arguments.insert(build.arguments.end(), words.begin(), rest);
  if (!build.isRun || words.empty()) build.arguments.emplace_back("--");
  build.arguments.insert(build.arguments.end(), rest, words.end());
  build.arguments.insert(build.arguments.end(), trailing.begin(), trailing.end());
  if (build.isRun) {
    arguments.suite.settings.showOutput = true;
    return;
  }
  arguments.selection.filters = words;
  parseHarnessOptions(arguments, trailing);
}

}  // namespace heddle::cli
