// `heddle robust`.
#include <algorithm>
#include <array>
#include <memory>

#include "cli/options.hpp"
#include "cli/robust_code.hpp"
#include "cli/robust_tpl.hpp"
#include "report/print.hpp"

namespace heddle::cli {
namespace {

// Rocker's name for a model and a notion of robustness.
struct Mode {
  std::string_view name;
  MemoryModel model;
  bool isObservational = false;
};

constexpr std::array kModes = {
    Mode{"trackSome", MemoryModel::Ra},          Mode{"strongScFence", MemoryModel::Rc11},
    Mode{"noScFence", MemoryModel::Rc11},        Mode{"obsStrongFence", MemoryModel::Rc11, true},
    Mode{"obsNoFence", MemoryModel::Rc11, true}, Mode{"none", MemoryModel::Sc},
};

struct Arguments {
  CheckArguments check;
  TplOptions tpl;
  std::optional<MemoryModel> model;
  bool isRockersRa = false;  // whose default mode is trackSome
  const Mode* mode = nullptr;
  bool isObservational = false;
};

MemoryModel parseModel(std::string_view option, const std::string& name) {
  const std::optional<MemoryModel> model =
      parseMemoryModel(name == "rc20" || name == "rlx" ? "rc11" : name);
  if (model) return *model;
  throw UsageError(fmt::format("{} needs {}, not `{}`", option,
                               option == "--model" ? "ra, rc20, rc11 or sc" : "sc, ra or rlx",
                               name));
}

template <typename Parse>
void addChoice(CLI::App& command, const std::string& name, const std::string& choices,
               const std::string& description, Parse parse) {
  command.add_option_function<std::string>(name, parse, description)->type_name(choices);
}

void addRobustnessOptions(CLI::App& command, Arguments& arguments) {
  command.remove_option(command.get_option("--model"));
  command.option_defaults()->group("Robustness");
  addChoice(command, "--model", "ra|rc20|rc11|sc", "Memory model (default: rc11)",
            [&](const std::string& name) { arguments.model = parseModel("--model", name); });
  command.add_flag("--observational", arguments.isObservational,
                   "Excuse stale loads whose value is never used");
}

void addTplOptions(CLI::App& command, Arguments& arguments) {
  command.remove_option(command.get_option("--format"));
  command.option_defaults()->group("Output");
  addChoice(command, "--format", std::string(kFormatNames) + "|tsv",
            "Form of the result (default: human); tsv is Rocker's table",
            [&](const std::string& name) {
              arguments.tpl.printsTable = name == "tsv";
              const auto format = parseFormat(arguments.tpl.printsTable ? "human" : name);
              if (!format) {
                throw UsageError(
                    fmt::format("--format needs human, json, junit, sarif or tsv, not `{}`", name));
              }
              arguments.check.settings.format = *format;
            });
  command.option_defaults()->group("TPL");
  addChoice(command, "--emit", "promela", "Only write the program and its monitor, for Spin",
            [&](const std::string& name) {
              arguments.tpl.emitsPromela = name == "promela";
              if (arguments.tpl.emitsPromela) return;
              throw UsageError(fmt::format("--emit needs promela, not `{}`", name));
            });
}

void addRockersOptions(CLI::App& command, Arguments& arguments) {
  command.option_defaults()->group("As in Rocker");
  addChoice(command, "--memory", "sc|ra|rlx", "The same as --model; rlx is rc20",
            [&](const std::string& name) {
              const MemoryModel model = parseModel("--memory", name);
              if (arguments.model.value_or(model) != model) {
                throw UsageError("--model and --memory name different models");
              }
              arguments.model = model;
              arguments.isRockersRa = model == MemoryModel::Ra;
            });
  addChoice(command, "-m,--mode", "NAME", "trackSome, strongScFence, obsStrongFence or none",
            [&](const std::string& name) {
              arguments.mode = std::ranges::find(kModes, name, &Mode::name);
              if (arguments.mode != kModes.end()) return;
              throw UsageError(fmt::format(
                  "--mode needs trackSome, strongScFence, obsStrongFence or none, not `{}`", name));
            });
  addChoice(command, "--robustness", "egr|wegr", "The header's claim to compare with",
            [&](const std::string& name) {
              arguments.tpl.claimIsObservational = name == "wegr";
              if (name == "egr" || name == "wegr") return;
              throw UsageError(fmt::format("--robustness needs egr or wegr, not `{}`", name));
            });
}

// Rocker's --robustness only selects a claim. Where no mode is given or implied, it selects the
// search too.
void settleQuestion(Arguments& arguments) {
  Settings& settings = arguments.check.settings;
  const Mode* mode = arguments.model == MemoryModel::Sc ? nullptr : arguments.mode;
  settings.search.model =
      arguments.model.value_or(mode != nullptr ? mode->model : MemoryModel::Rc11);
  if (mode == nullptr) {
    settings.observational = arguments.isObservational ||
                             (arguments.tpl.claimIsObservational == true && !arguments.isRockersRa);
    return;
  }
  if (mode->model != settings.search.model) {
    throw UsageError(fmt::format("--mode {} is for --memory {}", mode->name,
                                 mode->model == MemoryModel::Rc11 ? "rlx" : nameOf(mode->model)));
  }
  if (arguments.isObservational && !mode->isObservational) {
    throw UsageError(fmt::format("--mode {} is not observational", mode->name));
  }
  settings.observational = mode->isObservational;
}

int run(Arguments& arguments, const std::vector<std::string>& trailing) {
  settleQuestion(arguments);
  const std::vector<std::string>& files = arguments.check.files;
  if (files.empty()) throw UsageError("no file to check; try `heddle robust FILE`");
  const TplOptions& tpl = arguments.tpl;
  if (std::ranges::all_of(files, isTpl))
    return checkRobustnessOfTpl(arguments.check, tpl, trailing);
  if (std::ranges::any_of(files, isTpl)) {
    throw UsageError("TPL programs cannot be checked together with other files");
  }
  if (tpl.printsTable || tpl.emitsPromela) {
    throw UsageError("--format tsv and --emit are only for .tpl files");
  }
  return checkRobustnessOfCode(arguments.check, arguments.check.settings.observational, trailing);
}

}  // namespace

Runner defineRobust(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command
      .add_option("FILE", arguments->check.files, "A program's source files, or any number of .tpl")
      ->type_name("");
  addCheckOptions(command, arguments->check);
  addRobustnessOptions(command, *arguments);
  addTplOptions(command, *arguments);
  addRockersOptions(command, *arguments);
  return [arguments](const std::vector<std::string>& trailing) {
    try {
      return run(*arguments, trailing);
    } catch (const std::exception& error) {
      return report::printError(error.what(), arguments->check.settings);
    }
  };
}

}  // namespace heddle::cli
