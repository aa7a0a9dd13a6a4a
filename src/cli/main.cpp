// The `heddle` executable. It runs the command that its first argument names, or that the name of
// the link to it stands for, such as `cargo-heddle`.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <span>

#include "cargo/tools.hpp"
#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "options/launch.hpp"
#include "report/print.hpp"

namespace heddle::cli {
namespace {

struct Command {
  const char* name;
  const char* summary;
  Runner (*define)(CLI::App&);
};

constexpr std::array kCommands = {
    Command{"check", "Explore every execution of a program or a litmus test", defineCheck},
    Command{"robust", "Decide whether weak memory adds any behaviour to a program", defineRobust},
    Command{"lin", "Check a data structure on every small client", defineLin},
    Command{"relax", "List the memory orders that can be weakened with the tests still ok",
            defineRelax},
    Command{"replay", "Run a saved failure again, or open gdb on it", defineReplay},
    Command{"merge", "Join the results of a check's shards", defineMerge},
    Command{"doctor", "Say what is installed, what is missing and how to get it", defineDoctor},
    Command{"manuals", "Write the man pages and the shell completions", defineManuals},
};

// A script gets the format that it asks for even when the rest of its command line cannot be
// parsed.
Format requestedFormat(std::span<const std::string> arguments) {
  constexpr std::string_view kJoined = "--format=";
  Format format = Format::Human;
  std::string_view previous;
  for (const std::string_view argument : arguments) {
    if (previous == "--format" || argument.starts_with(kJoined)) {
      format = parseFormat(argument.substr(argument.find('=') + 1)).value_or(format);
    }
    previous = argument;
  }
  return format;
}

// Names the first argument that no option took. That is more likely the cause than whatever the
// parser went on to miss.
void rejectUnknown(const CLI::App& app) {
  const std::vector<std::string> unknown = app.remaining(true);
  if (unknown.empty()) return;
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  const char* noun = chosen.empty() ? "unknown command" : "unexpected argument";
  throw UsageError(fmt::format("{} `{}`; see `{} {}--help`",
                               unknown[0].starts_with('-') ? "unknown option" : noun, unknown[0],
                               app.get_name(), chosen.empty() ? "" : chosen[0]->get_name() + " "));
}

// Returns false if it has printed the help or the version, and there is nothing more to do.
bool parse(CLI::App& app, std::span<const std::string> arguments) {
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success& helpOrVersion) {
    app.exit(helpOrVersion);
    return false;
  } catch (const CLI::ArgumentMismatch& mismatch) {
    rewordMissingValue(mismatch.what());
    throw;
  } catch (const CLI::ParseError&) {
    rejectUnknown(app);
    throw;
  }
  rejectUnknown(app);
  return true;
}

int runAsCargo(std::span<const std::string> arguments, const std::vector<std::string>& trailing) {
  CLI::App app(kCargoSummary, "cargo heddle");
  app.set_version_flag("--version", "cargo-heddle " HEDDLE_VERSION, "Print the version and exit");
  app.allow_extras()->footer(kExitCodes);
  const Runner runner = defineCargo(app);
  // Cargo passes on the name of the command.
  if (!arguments.empty() && arguments[0] == "heddle") arguments = arguments.subspan(1);
  return parse(app, arguments) ? runner(trailing) : 0;
}

int run(std::span<const std::string> arguments, const std::vector<std::string>& trailing) {
  CLI::App app("Heddle checks concurrent programs by exploring every execution.", "heddle");
  app.set_version_flag("--version", "heddle " HEDDLE_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1)->allow_extras()->footer(kExitCodes);
  std::vector<std::pair<const CLI::App*, Runner>> runners;
  for (const Command& command : kCommands) {
    CLI::App* parser = app.add_subcommand(command.name, command.summary);
    runners.emplace_back(parser, command.define(*parser));
  }
  // Only for the help: `main` sees to these itself.
  app.add_subcommand("cc", "Stand in for the C compiler; what it builds checks itself when run");
  app.add_subcommand("c++", "The same for C++");

  if (!parse(app, arguments)) return 0;
  for (const auto& [parser, runner] : runners) {
    if (parser->parsed()) return runner(trailing);
  }
  throw UsageError("no command given; try `heddle check FILE` or `heddle --help`");
}

}  // namespace
}  // namespace heddle::cli

int main(int argc, char** argv) {
  const std::vector<std::string> all(argv + 1, argv + argc);
  const std::string_view name = argv[0];
  if (const std::optional<int> code = heddle::cargo::runTool(name, all)) return *code;
  if (name.ends_with("heddle-cc") || name.ends_with("heddle-c++")) {
    return heddle::cli::runCompiler(all, name.ends_with("c++"));
  }
  if (!all.empty() && (all[0] == "cc" || all[0] == "c++")) {
    return heddle::cli::runCompiler({all.begin() + 1, all.end()}, all[0] == "c++");
  }
  if (!all.empty() && all[0] == heddle::kLaunchCommand) {
    return heddle::cli::runLaunch({all.begin() + 1, all.end()});
  }
  const auto divider = std::ranges::find(all, "--");
  const std::span own(all.begin(), divider);
  try {
    const auto run = name.ends_with("cargo-heddle") ? heddle::cli::runAsCargo : heddle::cli::run;
    return run(own, {divider == all.end() ? divider : divider + 1, all.end()});
  } catch (const std::exception& error) {
    return heddle::report::printError(error.what(), {.format = heddle::cli::requestedFormat(own)});
  }
}
