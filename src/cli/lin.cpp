// `heddle lin`.
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <memory>

#include "analyses/clients.hpp"
#include "analyses/collection.hpp"
#include "cli/check.hpp"
#include "cli/generator_style.hpp"
#include "cli/options.hpp"
#include "compile/cache.hpp"
#include "report/print.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

// Before a long build.
void checkClientOptions(const ClientSettings& clients) {
  if (!clients.spec.empty() && !analyses::parseCollectionKind(clients.spec)) {
    throw UsageError(fmt::format("{} needs stack, queue, set or bag, not `{}`",
                                 clients.isGeneratorStyle ? "-s or --spec" : "--spec",
                                 clients.spec));
  }
  if (clients.spec == "bag" && (clients.contentsOnly || !clients.emitFolder.empty())) {
    throw UsageError("--spec bag has no reference, which --contents-only and --emit-clients need");
  }
  if (clients.prefill > analyses::kMostSetUpCalls) {
    throw UsageError(fmt::format("--prefill needs a whole number from 0 to {}, not `{}`",
                                 analyses::kMostSetUpCalls, clients.prefill));
  }
  static_cast<void>(analyses::generateClients({clients.threads, clients.calls}));
}

void prepareToEmit(CheckArguments& arguments, const std::vector<std::string>& trailing) {
  Settings& settings = arguments.settings;
  const fs::path adapter = fs::absolute(arguments.files.front()).lexically_normal();
  if (!adapter.extension().string().starts_with(".c")) {
    throw UsageError("--emit-clients needs the first file to be the adapter, in C or C++");
  }
  if (adapter.string().find('"') != std::string::npos) {
    throw UsageError("--emit-clients cannot include an adapter whose path has a `\"`");
  }
  std::vector<std::string> words;
  words.reserve(arguments.files.size());
  for (const std::string& file : arguments.files)
    words.push_back(fs::absolute(file).lexically_normal());
  for (const std::string& macro : arguments.macros) words.push_back("-D" + macro);
  for (const std::string& folder : arguments.includeFolders)
    words.push_back("-I" + fs::absolute(folder).string());
  words.insert(words.end(), {"--model", std::string(nameOf(settings.search.model))});
  if (!settings.racesFile.empty())
    words.insert(words.end(), {"--races", fs::absolute(settings.racesFile)});
  if (settings.volatileIsAtomic) words.emplace_back("--volatile-is-atomic");
  if (!settings.spuriousWakeups) words.emplace_back("--no-spurious-wakeups");
  if (!settings.libraryChoices) words.emplace_back("--no-library-choices");
  if (!settings.reuseAddresses) words.emplace_back("--no-reuse-addresses");
  if (!trailing.empty()) words.emplace_back("--");
  words.insert(words.end(), trailing.begin(), trailing.end());
  for (const std::string& word : words) {
    if (word.find_first_of("\r\n") != std::string::npos)
      throw UsageError("--emit-clients cannot write down an argument that has a line break");
    settings.clients.emitArguments += word + "\n";
  }
  const std::string& folder = settings.clients.emitFolder;
  std::error_code error;
  fs::create_directories(folder, error);
  if (!error && access(folder.c_str(), W_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw UsageError(fmt::format("cannot write to `{}`: {}", folder, error.message()));
}

// One for each adapter, among the entries of the cache, which removes it in time.
std::string defaultCheckpoint(const CheckArguments& arguments) {
  const fs::path folder = arguments.build.useCache ? compile::cacheFolder() : fs::path();
  std::error_code error;
  if (!folder.empty()) fs::create_directories(folder, error);
  if (folder.empty() || error) return "";
  const std::string adapter = fs::absolute(arguments.files.front());
  return compile::cacheEntry(folder, "lin-" + compile::hashOf(adapter));
}

int runLin(CheckArguments arguments, const GeneratorOptions& generator,
           std::vector<std::string> trailing) {
  applyGeneratorOptions(generator, arguments, trailing);
  if (arguments.files.empty()) throw UsageError("no adapter to check; try `heddle lin ADAPTER`");
  for (const std::string& file : arguments.files) {
    requireReadable(file);
    if (file.ends_with(".litmus") || file.ends_with(".tpl"))
      throw UsageError(fmt::format("`{}` is no adapter; give one in C, C++ or Rust", file));
  }
  Settings& settings = arguments.settings;
  checkClientOptions(settings.clients);
  if (!settings.clients.emitFolder.empty()) prepareToEmit(arguments, trailing);
  if (settings.checkpointFile.empty()) settings.checkpointFile = defaultCheckpoint(arguments);
  arguments.build.entry = compile::kAdapterEntry;
  return runCheck(arguments, trailing);
}

}  // namespace

Runner defineLin(CLI::App& command) {
  const auto arguments = std::make_shared<CheckArguments>();
  const auto generator = std::make_shared<GeneratorOptions>();
  command
      .add_option("ADAPTER", arguments->files,
                  "The adapter, and the structure's other source files")
      ->type_name("");
  command.option_defaults()->take_last();
  addOptions(command, Group::Clients, arguments->settings);
  addOptions(command, Group::Requirements, arguments->settings);
  addCheckOptions(command, *arguments);
  command.remove_option(command.get_option("--entry"));
  addGeneratorOptions(command, arguments->settings.clients, *generator);
  return [arguments, generator](const std::vector<std::string>& trailing) {
    try {
      return runLin(*arguments, *generator, trailing);
    } catch (const std::exception& error) {
      return report::printError(error.what(), arguments->settings);
    }
  };
}

}  // namespace heddle::cli
