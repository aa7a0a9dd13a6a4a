#include "cli/options.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "base/check.hpp"
#include "options/allowances.hpp"
#include "options/output_files.hpp"

namespace heddle::cli {
namespace {

using options::Form;
using options::Option;

const char* headingOf(Group group) {
  switch (group) {
    case Group::Search:
    case Group::Workers:
      return "The search";
    case Group::Limits:
      return "Limits (reaching one makes the verdict `incomplete`)";
    case Group::LargeSearches:
      return "Large searches";
    case Group::Fixes:
      return "Other memory orders";
    case Group::Output:
    case Group::Executions:
      return "Output";
    case Group::Clients:
      return "The clients";
    case Group::Requirements:
      return "What is required";
    case Group::None:
      break;
  }
  return "";
}

// "a|b|c" becomes "a, b or c".
std::string listOfChoices(std::string_view choices) {
  std::string text;
  for (std::size_t index = 0; index < choices.size(); index++) {
    const char* separator = index == choices.rfind('|') ? " or " : ", ";
    text += choices[index] == '|' ? separator : choices.substr(index, 1);
  }
  return text;
}

void parseShard(const std::string& text, Settings& settings) {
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
}

// Makes the flag of one row. It is called with the row's member.
class FlagMaker {
 public:
  FlagMaker(CLI::App& command, const Option& option, Settings& settings)
      : command_(command), option_(option), settings_(settings) {}

  template <typename Value>
  CLI::Option* operator()(Value* member) const {
    if (option_.form == Form::Off) {
      return command_.add_flag_callback(flag_, [member] { *member = {}; }, help_);
    }
    if constexpr (std::is_same_v<Value, bool>) {
      return command_.add_flag(flag_, *member, help_);
    } else {
      return addWithValue(*member)->type_name(std::string(option_.value));
    }
  }

 private:
  [[nodiscard]] std::string helpWithDefault(const Settings& defaults) const {
    const std::string value = option_.encode(defaults);
    return option_.showsDefault ? fmt::format("{} (default: {})", help_, value) : help_;
  }

  CLI::Option* addParsed(const std::function<void(const std::string&)>& parse,
                         const std::string& help) const {
    return command_.add_option_function<std::string>(flag_, parse, help);
  }

  CLI::Option* addWithValue(std::string& text) const {
    if (option_.form != Form::OutputFile) return command_.add_option(flag_, text, help_);
    const auto parse = [&text, &settings = settings_, flag = flag_](const std::string& file) {
      text = options::checkedOutputFile(flag, file, settings);
    };
    return addParsed(parse, help_);
  }

  template <typename Choice>
    requires std::is_enum_v<Choice>
  CLI::Option* addWithValue(Choice& /*member*/) const {
    const auto parse = [&option = option_, &settings = settings_](const std::string& name) {
      if (option.decode(name, settings)) return;
      throw UsageError(
          fmt::format("{} needs {}, not `{}`", option.flag, listOfChoices(option.value), name));
    };
    return addParsed(parse, helpWithDefault({}));
  }

  template <typename Number>
    requires std::is_arithmetic_v<Number>
  CLI::Option* addWithValue(Number& number) const {
    if (option_.form == Form::Allowances) return addAllowances();
    if (option_.form == Form::Shard) {
      return addParsed(
          [&settings = settings_](const std::string& text) { parseShard(text, settings); }, help_);
    }
    const bool allowsZero = option_.form == Form::FromZero;
    const bool hasDefault = number != 0 || allowsZero;
    return addPositive(command_, flag_, number, hasDefault ? helpWithDefault(settings_) : help_,
                       allowsZero);
  }

  [[nodiscard]] CLI::Option* addAllowances() const {
    std::string names;
    for (const AllowanceRow& row : kAllowances)
      names += fmt::format("{}{}", names.empty() ? "" : ", ", row.name);
    const auto allow = [&settings = settings_, names](const std::string& name) {
      const auto* row = std::ranges::find(kAllowances, name, &AllowanceRow::name);
      if (row == kAllowances.end())
        throw UsageError(fmt::format("--allow needs one of {}, not `{}`", names, name));
      settings.allowed |= bitOf(row->allowance);
    };
    return command_.add_option(flag_)
        ->description(help_ + ": " + names)
        ->delimiter(',')
        ->take_all()
        ->each(allow);
  }

  CLI::App& command_;
  const Option& option_;
  Settings& settings_;
  std::string flag_{option_.flag};
  std::string help_{option_.help};
};

CLI::Option* addRow(CLI::App& command, const Option& option, Settings& settings) {
  return std::visit(FlagMaker(command, option, settings), option.memberOf(settings));
}

// Reports name the check after the command's first operand, unless it has a name already.
void takeSubjectFromOperand(CLI::App& command, Settings& settings) {
  command.final_callback([&] {
    for (const CLI::Option* option : command.get_options()) {
      if (option->get_positional() && option->count() > 0 && settings.subject.empty()) {
        settings.subject = option->results().front();
      }
    }
  });
}

}  // namespace

void addOptions(CLI::App& command, Group group, Settings& settings, bool isForProtocol) {
  command.option_defaults()->group(headingOf(group));
  for (const Option& option : options::table()) {
    if (option.group == group && !(isForProtocol && option.needsSharedMemory)) {
      addRow(command, option, settings);
    }
  }
  if (group == Group::Output) takeSubjectFromOperand(command, settings);
}

CLI::Option* addOption(CLI::App& command, std::string_view flag, Settings& settings) {
  const auto option = std::ranges::find(options::table(), flag, &Option::flag);
  HEDDLE_CHECK(option != options::table().end());
  return addRow(command, *option, settings);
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

}  // namespace heddle::cli
