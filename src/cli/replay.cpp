// `heddle replay`. It finds or rebuilds the checkpoint's executable, which then replays the
// failure, or searches again if the saved execution is not of that very code.
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "cargo/recipe.hpp"
#include "cli/debugger.hpp"
#include "cli/options.hpp"
#include "cli/recipe.hpp"
#include "cli/supervisor.hpp"
#include "options/output_files.hpp"
#include "report/print.hpp"
#include "workers/origin.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string file;
  bool debug = false;
  Settings output;
};

// A file that is merely in the right place is run only if it is the user's own, and checks itself.
bool isOwnCheckingExecutable(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || status.st_uid != geteuid()) return false;
  const std::string bytes = workers::readWholeFile(path);
  return bytes.starts_with("\177ELF") && (bytes.find("libheddle-runtime") != std::string::npos ||
                                          bytes.find(kSettingsVariable) != std::string::npos);
}

class Replay {
 public:
  explicit Replay(const Arguments& arguments)
      : name_(arguments.file),
        origin_(workers::readSavedFile(name_, workers::SavedFile::Kind::Checkpoint).origin),
        settings_(storedSettings()) {
    const Settings& given = arguments.output;
    settings_.replay = true;
    settings_.checkpointFile = checkpoint_;
    settings_.format = given.format;
    settings_.subject = name_;
    options::copyReportFiles(given, settings_);
    settings_.fixSeconds = given.fixSeconds;
    settings_.patchFile = given.patchFile;
    settings_.printExecutions = given.printExecutions;
    settings_.workers = given.workers;
    if (given.search.timeoutSeconds > 0)
      settings_.search.timeoutSeconds = given.search.timeoutSeconds;
    settings_.receiptFile = supervisor_.scratch() / "receipt";
    if (!origin_.recipe.empty()) recipe_ = workers::decodeRecipe(origin_.recipe);
    follow(findRelocation());
    if (arguments.debug) {
      // A new search replaces this copy, so that gdb has an execution that fits.
      settings_.checkpointFile = supervisor_.scratch() / "checkpoint";
      std::ofstream(settings_.checkpointFile, std::ios::binary)
          << workers::readWholeFile(checkpoint_);
      settings_.reuseCheckpoint = true;
    }
  }

  // Prints the report, and returns the exit code.
  int show() {
    const ExitStatus status = supervisor_.run([&] {
      try {
        if (recipe_) rebuild();
        become();
      } catch (const std::exception& error) {
        return report::printError(error.what(), settings_);
      }
    });
    int exitCode = exitCodeOf(Verdict::Error, false);
    if (supervisor_.wasInterrupted() || std::ifstream(settings_.receiptFile) >> exitCode) {
      return exitCode;
    }
    throw UsageError(fmt::format(
        "the replay ended {} before it gave a verdict{}",
        status.signal != 0 ? "by a signal" : "by itself",
        recipe_
            ? ""
            : fmt::format("; if another Heddle built `{}`, build it again", executable_.string())));
  }

  int debug(const std::vector<std::string>& options) {
    std::vector<std::string> program = origin_.arguments;
    program.front() = executable_;
    options::copyReportFiles({}, settings_);  // they are written already
    settings_.debug = true;
    settings_.search.timeoutSeconds = 0;
    settings_.receiptFile.clear();
    return runDebugger(program, encodedSettings(), options, supervisor_.scratch());
  }

 private:
  [[nodiscard]] UsageError stale(const std::string& cause) const {
    return UsageError{fmt::format("`{}` is stale: {}", name_, cause)};
  }

  [[nodiscard]] Settings storedSettings() const try {
    return decodeSettings(origin_.settings + origin_.limits);
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format("`{}` needs a newer Heddle: {}", name_, error.what()));
  }

  // The executable may still run on the release that saved the file, which has other settings and
  // defaults. So it gets the stored lines as they are, and then only what this command changes.
  [[nodiscard]] std::string encodedSettings() const {
    return origin_.settings + origin_.limits +
           workers::changedSettings(settings_, storedSettings());
  }

  // If the folder is gone, the sources may be here.
  [[nodiscard]] fs::path folderAfter(const workers::Relocation& relocation) const {
    const fs::path folder = relocation.apply(origin_.folder);
    std::error_code ignored;
    return is_directory(folder, ignored) ? folder : fs::current_path();
  }

  [[nodiscard]] fs::path executableAfter(const workers::Relocation& relocation) const {
    fs::path path = relocation.apply(origin_.executable);
    const std::vector<std::string>& arguments = origin_.arguments;
    const bool isOfCargo = path.parent_path().extension() == ".heddle" && arguments.size() == 3;
    if (std::error_code ignored; !isOfCargo || exists(path, ignored)) return path;
    return cargo::findTestExecutable(relocation.apply(path.parent_path().parent_path()),
                                     path.filename(), arguments.back());
  }

  [[nodiscard]] bool findsUnchanged(const workers::Relocation& relocation) const try {
    if (!recipe_) return workers::hashOfExecutable(executableAfter(relocation)) == origin_.program;
    return findChangedSource(relocated(*recipe_, relocation), folderAfter(relocation)).empty();
  } catch (const std::runtime_error&) {
    return false;
  }

  [[nodiscard]] bool findsAny(const workers::Relocation& relocation) const try {
    if (!recipe_) return isOwnCheckingExecutable(executableAfter(relocation));
    return hasSources(relocated(*recipe_, relocation), folderAfter(relocation));
  } catch (const std::runtime_error&) {
    return false;
  }

  // The program is looked for where it was, then round the checkpoint and the working folder.
  [[nodiscard]] workers::Relocation findRelocation() const {
    const fs::path folder = origin_.folder;
    const fs::path program = folder / (recipe_ ? recipe_->sources[0].path : origin_.executable);
    const std::vector<workers::Relocation> guesses =
        workers::guessRelocations({folder, program.lexically_normal().parent_path()},
                                  {fs::canonical(checkpoint_).parent_path(), fs::current_path()});
    for (const auto finds : {&Replay::findsUnchanged, &Replay::findsAny}) {
      for (const workers::Relocation& guess : guesses) {
        if ((this->*finds)(guess)) return guess;
      }
    }
    if (recipe_) return {};
    std::error_code ignored;
    throw stale(fs::exists(origin_.executable, ignored)
                    ? fmt::format("its executable `{}` has changed", origin_.executable)
                    : fmt::format("its executable `{}` is gone; build it, and replay from the "
                                  "project's folder",
                                  origin_.executable));
  }

  void follow(const workers::Relocation& relocation) {
    settings_.racesFile = relocation.apply(origin_.racesFile);
    if (recipe_) {
      recipe_ = relocated(*recipe_, relocation);
      settings_.recipe = encodeRecipe(*recipe_);
      executable_ = supervisor_.scratch() / "program";
    } else {
      executable_ = executableAfter(relocation);
      // The saved execution needs the program to be told what it was told then.
      if (!findsUnchanged(relocation)) {
        settings_.programFolder = relocation.apply(settings_.programFolder);
      }
    }
    std::error_code ignored;
    fs::current_path(folderAfter(relocation), ignored);
  }

  // An edit that leaves the code as it was does no harm.
  void rebuild() const {
    compile::BuildRequest request = requestIn(*recipe_);
    request.followsReads = settings_.observational;
    request.scratch = supervisor_.scratch() / "build";
    fs::create_directory(request.scratch);
    const std::string change = findChangedSource(*recipe_, {});
    try {
      fs::copy_file(compile::build(request), executable_);
    } catch (const compile::BuildError&) {
      if (change.empty()) throw;
      throw stale(change);
    }
    if (!change.empty() && workers::hashOfExecutable(executable_) != origin_.program) {
      throw stale(change);
    }
  }

  [[noreturn]] void become() {
    setenv(kSettingsVariable, encodedSettings().c_str(), 1);
    replaceProcess(executable_, origin_.arguments);
  }

  std::string name_;
  fs::path checkpoint_ = fs::absolute(name_);
  workers::Origin origin_;
  Settings settings_;
  std::optional<workers::Recipe> recipe_;  // with this machine's paths
  fs::path executable_;
  Supervisor supervisor_;
};

int runReplay(const Arguments& arguments, const std::vector<std::string>& trailing) {
  if (arguments.file.empty()) throw UsageError("no checkpoint given; try `heddle replay FILE`");
  if (!trailing.empty() && !arguments.debug) {
    throw UsageError("what follows `--` goes to gdb, so it needs --debug");
  }
  if (arguments.debug && arguments.output.format != Format::Human) {
    throw UsageError("--debug is for a terminal, so it takes no other --format");
  }
  if (arguments.debug) static_cast<void>(findDebugger());
  Replay replay(arguments);
  const int exitCode = replay.show();
  if (!arguments.debug || exitCode != exitCodeOf(Verdict::Assertion, false)) return exitCode;
  return replay.debug(trailing);
}

}  // namespace

Runner defineReplay(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("CHECKPOINT", arguments->file, "A failure that a check has saved")
      ->type_name("");
  command.footer("Whatever follows `--` goes to gdb.\n" + command.get_footer());
  command.option_defaults()->take_last();
  command.add_flag("--debug", arguments->debug,
                   "Open gdb on the execution, stopped at the failure");
  addOption(command, "--timeout", arguments->output)
      ->description("If the search must be made again, stop it after this long");
  addOption(command, "-j", arguments->output)
      ->description("Most worker processes for that search (default: one a core)");
  addOptions(command, Group::Fixes, arguments->output);
  addOptions(command, Group::Output, arguments->output);
  addOption(command, "--print-executions", arguments->output)
      ->description("List all the execution's events");
  return [arguments](const std::vector<std::string>& trailing) {
    try {
      return runReplay(*arguments, trailing);
    } catch (const std::exception& error) {
      return report::printError(error.what(), arguments->output);
    }
  };
}

}  // namespace heddle::cli
