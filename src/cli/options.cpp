#include "cli/options.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "options/allowances.hpp"
#include "report/outputs.hpp"

namespace heddle::cli {
namespace {

void addAllowOption(CLI::App& command, Settings& settings) {
  std::string names;
  for (const AllowanceRow& row : kAllowances)
    names += fmt::format("{}{}", names.empty() ? "" : ", ", row.name);
  const auto allow = [&settings, names](const std::string& name) {
    const auto* row = std::ranges::find(kAllowances, name, &AllowanceRow::name);
    if (row == kAllowances.end())
      throw UsageError(fmt::format("--allow needs one of {}, not `{}`", names, name));
    settings.allowed |= bitOf(row->allowance);
  };
  command.add_option("--allow")
      ->description("Declare a kind of failure intended: " + names)
      ->type_name("KINDS")
      ->delimiter(',')
      ->take_all()
      ->each(allow);
}

}  // namespace

void addSearchOptions(CLI::App& command, Settings& settings) {
  const auto parseModel = [&](const std::string& name) {
    const std::optional<MemoryModel> model = parseMemoryModel(name);
    if (!model) throw UsageError(fmt::format("--model needs rc11, ra, tso or sc, not `{}`", name));
    settings.search.model = *model;
  };
  command.option_defaults()->group("The search");
  command.add_option_function<std::string>("--model", parseModel, "Memory model (default: rc11)")
      ->type_name("rc11|ra|tso|sc");
  command.add_flag("--leaks", settings.leaks, "Report heap blocks that are never freed");
  command.add_flag("--spurious-wakeups,!--no-spurious-wakeups", settings.spuriousWakeups,
                   "Let waits end when nobody wakes them (default)");
  command.add_flag("--reuse-addresses,!--no-reuse-addresses", settings.reuseAddresses,
                   "Hand out freed addresses and thread ids again (default)");
  command.add_flag_callback(
      "--no-other-inputs", [&] { settings.triesOtherInputs = false; },
      "Try only one sequence of random bytes, and 2 processors");
  addAllowOption(command, settings);
  command.add_flag("--volatile-is-atomic", settings.volatileIsAtomic,
                   "Explore volatile accesses as relaxed atomics");
  command
      .add_option("--races", settings.racesFile,
                  "Explore the races that it declares as relaxed atomics")
      ->type_name("FILE");
  command.add_flag_callback(
      "--no-reduce", [&] { settings.search.reduce = false; },
      "Count every consistent execution; merge none");
}

void addLimitOptions(CLI::App& command, Settings& settings) {
  const double timeout = settings.search.timeoutSeconds;
  const std::string defaultTimeout = timeout > 0 ? fmt::format(" (default: {:g})", timeout) : "";
  command.option_defaults()->group("Limits (reaching one makes the verdict `incomplete`)");
  addPositive(command, "--timeout", settings.search.timeoutSeconds,
              "Stop the search after this long" + defaultTimeout)
      ->type_name("SECONDS");
  addPositive(command, "--unroll", settings.unroll, "Cut each loop after N iterations");
  addPositive(command, "--max-events", settings.search.maxEvents,
              fmt::format("Most events in one execution (default: {})", settings.search.maxEvents));
  addPositive(command, "--max-executions", settings.search.maxExecutions,
              "Stop after N complete executions");
  addPositive(command, "--max-preemptions", settings.search.maxPreemptions,
              "Leave out executions that need more than N preemptions", /*allowsZero=*/true);
  addPositive(command, "--sample", settings.samples, "Make N random runs in place of the search");
  addPositive(command, "--seed", settings.seed, "Seed the random runs (default: 1)",
              /*allowsZero=*/true);
  command.add_flag("--allow-incomplete", settings.allowIncomplete,
                   "Exit with 0 in place of 3 when incomplete");
}

void addFixOptions(CLI::App& command, Settings& settings) {
  static constexpr report::OutputOption kPatch{"--patch", "Also write the patch there",
                                               &Settings::patchFile};
  command.option_defaults()->group("Other memory orders");
  addPositive(command, "--fix-time", settings.fixSeconds,
              fmt::format("Processor time to find and verify a bug's fix (default: {:g})",
                          settings.fixSeconds))
      ->type_name("SECONDS");
  command.add_flag_callback("--no-fix", [&] { settings.fixSeconds = 0; }, "Look for no fix");
  const auto setFile = [&](const std::string& file) { setOutputFile(kPatch, file, settings); };
  command.add_option_function<std::string>(kPatch.name, setFile, kPatch.description)
      ->type_name("FILE");
}

void addLargeSearchOptions(CLI::App& command, Settings& settings) {
  const auto parseShard = [&](const std::string& text) {
    constexpr std::uint32_t kMostShards = 10'000;
    const char* last = text.data() + text.size();
    const auto [slash, error] = std::from_chars(text.data(), last, settings.shard);
    if (error == std::errc{} && *slash == '/') {
      const auto [end, countError] = std::from_chars(slash + 1, last, settings.shards);
      if (countError == std::errc{} && end == last && settings.shard >= 1 &&
          settings.shard <= settings.shards && settings.shards <= kMostShards) {
        return;
      }
    }
    throw UsageError(fmt::format("--shard needs I/N, with I from 1 to N and N up to {}, not `{}`",
                                 kMostShards, text));
  };
  command.option_defaults()->group("Large searches");
  command.add_flag("--estimate", settings.estimate,
                   "Only estimate the size, and name the lines that branch most");
  command
      .add_option("--resume", settings.resumeFile,
                  "Save unfinished work there, and go on from it if it exists")
      ->type_name("FILE");
  command
      .add_option_function<std::string>("--shard", parseShard,
                                        "Check a fixed share, for `heddle merge`")
      ->type_name("I/N");
}

void checkLargeSearchOptions(const Settings& settings) {
  const bool resumes = !settings.resumeFile.empty();
  if (settings.estimate && (resumes || settings.shards != 0 || settings.samples != 0)) {
    throw UsageError("--estimate makes no search, so it takes no --resume, --shard or --sample");
  }
  if (settings.samples != 0 && settings.shards != 0) {
    throw UsageError("--sample takes no --shard; give each job its own --seed");
  }
  const SearchOptions& search = settings.search;
  if (settings.samples != 0 &&
      (search.maxExecutions != 0 || search.maxPreemptions != kAnyPreemptions)) {
    throw UsageError("--max-executions and --max-preemptions bound the search, not --sample");
  }
  if (resumes && !settings.checkpointFile.empty() &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(settings.resumeFile)) ==
          std::filesystem::weakly_canonical(std::filesystem::absolute(settings.checkpointFile))) {
    throw UsageError("--resume and --checkpoint need different files");
  }
}

void addFormatOption(CLI::App& command, Settings& settings) {
  const auto parseFormat = [&](const std::string& name) {
    const std::optional<Format> format = report::parseFormat(name);
    if (!format) {
      throw UsageError(fmt::format("--format needs human, json, junit or sarif, not `{}`", name));
    }
    settings.format = *format;
  };
  command.option_defaults()->group("Output");
  command
      .add_option_function<std::string>("--format", parseFormat,
                                        "Form of the result (default: human)")
      ->type_name(report::kFormatNames);
  for (const report::OutputOption& option : report::kOutputOptions) {
    const auto setFile = [&](const std::string& file) { setOutputFile(option, file, settings); };
    command.add_option_function<std::string>(option.name, setFile, option.description)
        ->type_name("FILE");
  }
  command.final_callback([&] {
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_positional() && option->count() > 0 && settings.subject.empty()) {
        settings.subject = option->results().front();
      }
    }
  });
}

}  // namespace heddle::cli
