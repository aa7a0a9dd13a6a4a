#include "cli/protocol/arguments.hpp"

#include <filesystem>

#include "cli/command_line.hpp"
#include "cli/options.hpp"
#include "options/output_files.hpp"
#include "workers/origin.hpp"
#include "workers/teamwork.hpp"

namespace heddle::cli {
namespace {

using protocol::CommandOption;

constexpr int kAny = std::numeric_limits<int>::max();

std::optional<int> toNumber(std::string_view text) {
  int number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

std::vector<int> toPriorities(const std::string& text) {
  std::vector<int> priorities;
  std::istringstream list(text);
  for (std::string item; std::getline(list, item, ',');) {
    const std::optional<int> process = toNumber(item);
    if (!process) {
      throw UsageError(fmt::format("--priorities needs numbers such as 2,0,1, not `{}`", text));
    }
    priorities.push_back(*process);
  }
  return priorities;
}

int clamped(unsigned budget) { return static_cast<int>(std::min<unsigned>(budget, kAny)); }

class Parser {
 public:
  Parser(const std::string& name, const protocol::CommandLine& command,
         ProtocolArguments& arguments)
      : arguments_(arguments),
        settings_(arguments.settings),
        app_(command.description, name),
        losses_(clamped(command.faults.losses)),
        duplications_(clamped(command.faults.duplications)),
        crashes_(clamped(command.faults.crashes)),
        mostFaults_(clamped(command.faults.total)) {
    app_.allow_extras()->option_defaults()->take_last();
    app_.footer(kExitCodes);
    app_.option_defaults()->group("The protocol");
    for (const CommandOption& option : command.options) addDecisive(option);
    addFaults();
    addSearch();
    addOptions(app_, Group::Limits, settings_, /*isForProtocol=*/true);
    app_.option_defaults()->group("The search");
    addDecisive({"--max-events", &maxEvents_,
                 "A process that makes more does not terminate (default, or 0: the system's own)"},
                /*showsDefault=*/false);
    addOptions(app_, Group::LargeSearches, settings_);
    addOptions(app_, Group::Output, settings_);
    addOutput();
  }

  bool parse(const std::vector<std::string>& words) {
    try {
      app_.parse(std::vector(words.rbegin(), words.rend() - 1));
    } catch (const CLI::Success& help) {
      app_.exit(help);
      return false;
    } catch (const CLI::ArgumentMismatch& mismatch) {
      rewordMissingValue(mismatch.what());
      throw;
    }
    if (const std::vector<std::string> unknown = app_.remaining(); !unknown.empty()) {
      throw UsageError(
          fmt::format("{} `{}`; see `{} --help`",
                      unknown[0].starts_with('-') ? "unknown option" : "unexpected argument",
                      unknown[0], app_.get_name()));
    }
    return true;
  }

  void finish(const std::string& program) {
    if (!replayFile_.empty()) takeReplayFile();
    // A checkpoint's samples are for a new search, which these options make a plain one.
    if (settings_.replay && (arguments_.needsThreads() || settings_.search.maxExecutions != 0)) {
      settings_.samples = 0;
    }
    checkLargeSearchOptions(settings_);
    checkThreads();
    const auto whole = [](int number) { return static_cast<unsigned>(number); };
    arguments_.rules = {{whole(losses_), whole(duplications_), whole(crashes_), whole(mostFaults_)},
                        !noReduce_,
                        whole(maxEvents_)};
    arguments_.priorities = toPriorities(priorities_);
    arguments_.decisive = {program};
    for (const CommandOption& option : decisive_) {
      const std::string value = std::visit(
          [](const auto* variable) { return fmt::to_string(*variable); }, option.variable);
      if (value.empty()) {
        arguments_.decisive.insert(arguments_.decisive.end(), {option.name, ""});
      } else {
        arguments_.decisive.push_back(fmt::format("{}={}", option.name, value));
      }
    }
  }

 private:
  void addDecisive(const CommandOption& option, bool showsDefault = true) {
    const bool isNull = std::visit([](auto* variable) { return !variable; }, option.variable);
    if (isNull || !option.name.starts_with("--") ||
        option.name.find_first_of(",= ") != std::string::npos) {
      throw UsageError(fmt::format(
          "the option `{}` needs a variable, and one name that starts with --", option.name));
    }
    decisive_.push_back(option);
    if (bool* const* flag = std::get_if<bool*>(&option.variable)) {
      app_.add_flag(option.name, **flag, option.help);
    } else if (std::string* const* text = std::get_if<std::string*>(&option.variable)) {
      app_.add_option(option.name, **text, option.help);
    } else {
      int* const variable = std::get<int*>(option.variable);
      const auto set = [option, variable](const std::string& word) {
        const std::optional<int> number = toNumber(word);
        if (!number || *number < option.least || *number > option.most) {
          throw UsageError(fmt::format("{} needs a whole number from {} to {}, not `{}`",
                                       option.name, option.least, option.most, word));
        }
        *variable = *number;
      };
      const std::string help =
          showsDefault ? fmt::format("{} (default: {})", option.help, *variable) : option.help;
      app_.add_option_function<std::string>(option.name, set, help)->type_name("N");
    }
  }

  void addFaults() {
    app_.option_defaults()->group("The most faults in one execution");
    addDecisive({"--losses", &losses_, "Lost messages"});
    addDecisive({"--duplications", &duplications_, "Messages that arrive twice"});
    addDecisive({"--crashes", &crashes_, "Crashes of processes"});
    addDecisive({"--max-faults", &mostFaults_, "The three together"}, mostFaults_ != kAny);
  }

  void addSearch() {
    app_.option_defaults()->group("The search");
    addOption(app_, "-j", settings_)->description("Workers (default: all cores)");
    app_.add_flag("--keep-going", arguments_.keepsGoing,
                  "Go on after a failure, and count them all");
    addDecisive({"--no-reduce", &noReduce_, "Treat symmetric processes as ordinary ones"});
    addDecisive({"--priorities", &priorities_, "The order in which processes run, such as 2,0,1"});
  }

  void addOutput() {
    app_.add_flag("--print-executions", arguments_.printsExecutions, "List each execution");
    app_.add_option("--trace", arguments_.traceFile, "Write every step of the search as JSON")
        ->type_name("FILE");
    addOption(app_, "--checkpoint", settings_)->description("Save a failure in this file");
    app_.add_option("--replay", replayFile_, "Run just that failure, with the options that it had")
        ->type_name("FILE");
  }

  [[nodiscard]] bool isLarge() const {
    return !settings_.resumeFile.empty() || settings_.shards != 0 || settings_.samples != 0 ||
           settings_.estimate;
  }

  void takeReplayFile() {
    if (isLarge() || !settings_.checkpointFile.empty()) {
      throw UsageError(
          "--replay has the options of its file, so it takes no --checkpoint, --resume, --shard, "
          "--sample or "
          "--estimate");
    }
    settings_.replay = true;
    settings_.checkpointFile = replayFile_;
    const workers::Origin origin =
        workers::readSavedFile(replayFile_, workers::SavedFile::Kind::Checkpoint).origin;
    // Another program's options would make no sense here, and the replay will refuse the file.
    if (origin.program == workers::hashOfExecutable("/proc/self/exe") ||
        workers::haveSameName(origin, {.arguments = {app_.get_name()}})) {
      parse(origin.arguments);
    }
    const Settings limits = decodeSettings(origin.limits);
    settings_.samples = limits.samples;
    settings_.seed = limits.seed;
    double& timeout = settings_.search.timeoutSeconds;
    if (timeout == 0) timeout = limits.search.timeoutSeconds;
  }

  void checkThreads() {
    if (arguments_.needsThreads() && (isLarge() || workers::wantsCluster(settings_))) {
      throw UsageError(
          "--keep-going, --print-executions and --trace need the whole search in one process, so "
          "they take no --resume, --shard, --sample, --estimate or MPI");
    }
    if (arguments_.traceFile.empty()) return;
    static_cast<void>(options::checkedOutputFile("--trace", arguments_.traceFile, settings_));
  }

  ProtocolArguments& arguments_;
  Settings& settings_;
  CLI::App app_;
  std::vector<CommandOption> decisive_;
  int losses_;
  int duplications_;
  int crashes_;
  int mostFaults_;
  int maxEvents_ = 0;
  bool noReduce_ = false;
  std::string priorities_;
  std::string replayFile_;
};

}  // namespace

bool parseProtocolArguments(const std::vector<std::string>& words,
                            const protocol::CommandLine& command, ProtocolArguments& arguments) {
  Settings& settings = arguments.settings;
  // `heddle replay` passes its options so.
  if (const char* text = std::getenv(kSettingsVariable)) settings = decodeSettings(text);
  // A script that asks for JSON gets it even when the rest of its command line cannot be parsed.
  for (std::size_t index = 1; index < words.size(); index++) {
    if (words[index] == "--format=json" ||
        (words[index - 1] == "--format" && words[index] == "json")) {
      settings.format = Format::Json;
    }
  }
  settings.subject = std::filesystem::path(words.front()).filename();
  Parser parser(settings.subject, command, arguments);
  if (!parser.parse(words)) return false;
  parser.finish(words.front());
  return true;
}

}  // namespace heddle::cli
