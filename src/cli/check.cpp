// `heddle check`: reads its options, and hands the files to the checker for their kind.
#include "cli/check.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <cstring>
#include <memory>

#include "cli/commands.hpp"
#include "cli/options.hpp"
#include "cli/program_check.hpp"
#include "litmus/check.hpp"
#include "report/declarations.hpp"
#include "report/print.hpp"
#include "tpl/check.hpp"
#include "workers/saved_file.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

void addProgramOptions(CLI::App& command, CheckArguments& arguments) {
  command.option_defaults()->group("The program");
  command.add_option("-D", arguments.macros, "Define a macro")
      ->type_name("NAME[=VALUE]")
      ->allow_extra_args(false)
      ->take_all();
  command.add_option("-I", arguments.includeFolders, "Look for headers in this folder too")
      ->type_name("FOLDER")
      ->allow_extra_args(false)
      ->take_all();
  command.add_option("--entry", arguments.build.entry, "Check this function in place of main")
      ->type_name("NAME");
  command.add_flag_callback(
      "--no-cache", [&] { arguments.build.useCache = false; }, "Build afresh, and keep nothing");
}

bool isLitmus(const fs::path& file) { return file.extension() == ".litmus"; }

}  // namespace

bool isTpl(const std::string& file) { return file.ends_with(".tpl") || file.ends_with(".TPL"); }

void requireWritable(const fs::path& output, const std::vector<std::string>& inputs) {
  std::error_code ignored;
  for (const std::string& input : inputs) {
    if (fs::equivalent(output, input, ignored)) {
      throw UsageError(fmt::format("--dot would overwrite the input `{}`", input));
    }
  }
  const fs::path target = fs::exists(output, ignored) ? output : fs::absolute(output).parent_path();
  if (fs::is_directory(output, ignored)) {
    errno = EISDIR;
  } else if (access(target.c_str(), W_OK) == 0) {
    return;
  }
  const char* cause = std::strerror(errno);
  throw UsageError(fmt::format("cannot write `{}`: {}", output.string(), cause));
}

void requireInterpretable(const CheckArguments& arguments, const std::vector<std::string>& trailing,
                          std::string_view what) {
  const Settings& settings = arguments.settings;
  if (!arguments.macros.empty() || !arguments.includeFolders.empty() || !trailing.empty() ||
      arguments.build.entry != compile::BuildRequest{}.entry) {
    throw UsageError(
        fmt::format("{} is not compiled, so it takes no compiler flags or --entry", what));
  }
  if (!settings.racesFile.empty()) throw UsageError(fmt::format("{} takes no --races", what));
  if (!settings.patchFile.empty()) throw UsageError(fmt::format("{} takes no --patch", what));
  if (!settings.checkpointFile.empty() || !settings.resumeFile.empty() || settings.shards != 0 ||
      settings.samples != 0 || settings.estimate) {
    throw UsageError(
        fmt::format("{} takes no --checkpoint, --resume, --shard, --sample or --estimate", what));
  }
}

void requireReadable(const std::string& file) {
  if (access(file.c_str(), R_OK) != 0) {
    const char* cause = std::strerror(errno);
    throw UsageError(fmt::format("cannot read `{}`: {}", file, cause));
  }
  if (fs::is_directory(file)) {
    throw UsageError(fmt::format("`{}` is a folder; name the files in it", file));
  }
}

compile::BuildRequest requestFor(const CheckArguments& arguments,
                                 const std::vector<std::string>& trailing) {
  const std::vector<std::string>& files = arguments.files;
  if (files.empty()) throw UsageError("no file to check; try `heddle check FILE`");
  for (const std::string& file : files) requireReadable(file);
  if (!arguments.settings.dotFile.empty()) requireWritable(arguments.settings.dotFile, files);

  const std::string& races = arguments.settings.racesFile;
  if (!races.empty()) static_cast<void>(report::readDeclarations(races));  // before a long build

  compile::BuildRequest request = arguments.build;
  request.sources.assign(files.begin(), files.end());
  std::vector<std::string>& flags = request.compilerFlags;
  for (const std::string& macro : arguments.macros) flags.push_back("-D" + macro);
  for (const std::string& folder : arguments.includeFolders) flags.push_back("-I" + folder);
  flags.insert(flags.end(), trailing.begin(), trailing.end());
  return request;
}

int runCheck(const CheckArguments& arguments, const std::vector<std::string>& trailing) {
  const std::vector<std::string>& files = arguments.files;
  compile::BuildRequest request = requestFor(arguments, trailing);
  Settings settings = arguments.settings;
  checkLargeSearchOptions(settings);
  if (std::ranges::none_of(files, isLitmus) && std::ranges::none_of(files, isTpl)) {
    if (!settings.checkpointFile.empty()) {
      workers::requireReplaceable(settings.checkpointFile);
      request.keepVariables = true;
    }
    return checkProgram(request, settings);
  }
  const bool hasTpl = std::ranges::any_of(files, isTpl);
  const char* what = hasTpl ? "a TPL program" : "a litmus test";
  if (files.size() > 1) {
    throw UsageError(fmt::format("{} is checked alone; give just one file", what));
  }
  requireInterpretable(arguments, trailing, what);
  return hasTpl ? tpl::check(files[0], settings) : litmus::check(files[0], settings);
}

void addCheckOptions(CLI::App& command, CheckArguments& arguments) {
  command.footer("Whatever follows `--` goes to the compiler.\n" + command.get_footer());
  command.option_defaults()->take_last();
  addProgramOptions(command, arguments);
  for (const Group group : {Group::Search, Group::Workers, Group::Limits, Group::LargeSearches,
                            Group::Fixes, Group::Output, Group::Executions}) {
    addOptions(command, group, arguments.settings);
  }
}

Runner defineCheck(CLI::App& command) {
  const auto arguments = std::make_shared<CheckArguments>();
  command
      .add_option("FILE", arguments->files,
                  "The program's source files, or one .litmus or .tpl file")
      ->type_name("");
  addCheckOptions(command, *arguments);
  return [arguments](const std::vector<std::string>& trailing) {
    try {
      return runCheck(*arguments, trailing);
    } catch (const std::exception& error) {
      return report::printError(error.what(), arguments->settings);
    }
  };
}

}  // namespace heddle::cli
