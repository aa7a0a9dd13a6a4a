// Writes the shell completions of a command line.
#include <fmt/format.h>

#include <algorithm>

#include "cli/manual/outline.hpp"

namespace heddle::cli {
namespace {

std::string backslashed(std::string_view text, std::string_view special) {
  std::string result;
  for (const char letter : text) {
    if (special.find(letter) != std::string_view::npos) result += '\\';
    result += letter;
  }
  return result;
}

// All three shells join adjacent words, but only fish minds a backslash in single quotes.
std::string singleQuoted(std::string_view text) {
  std::string result = "'";
  for (const char letter : text) result += letter == '\'' ? "'\\''" : std::string(1, letter);
  return result + "'";
}

// Bash completes file names by itself where the function offers nothing.
std::string bashBody(const CommandOutline& command) {
  std::string values;
  std::vector<std::string> names;
  for (const OptionOutline& option : command.options) {
    names.insert(names.end(), option.names.begin(), option.names.end());
    if (option.value.empty() || option.takesFile()) continue;
    std::string action = "compopt +o default 2>/dev/null";
    if (option.takesFolder()) action += "; compopt -o dirnames 2>/dev/null";
    values += fmt::format("      {}) {}; words='{}' ;;\n", fmt::join(option.names, " | "), action,
                          fmt::join(option.choices, " "));
  }
  return fmt::format(
      "    case $previous in\n{}      *) [[ $word == -* ]] && words='{}' ;;\n    esac\n", values,
      fmt::join(names, " "));
}

std::string zshArguments(const CommandOutline& command) {
  std::string text = "_arguments -S";
  for (const OptionOutline& option : command.options) {
    std::string action;
    if (!option.choices.empty()) action = fmt::format("({})", fmt::join(option.choices, " "));
    if (option.takesFile()) action = "_files";
    if (option.takesFolder()) action = "_files -/";
    for (const std::string& name : option.names) {
      const char* joint = name.starts_with("--") ? "=" : "+";
      const std::string description = backslashed(option.description, "[]\\");
      text +=
          " \\\n    " + singleQuoted(option.value.empty()
                                         ? fmt::format("*{}[{}]", name, description)
                                         : fmt::format("*{}{}[{}]:{}:{}", name, joint, description,
                                                       backslashed(option.value, ":"), action));
    }
  }
  return text + " \\\n    '*:file:_files'";
}

std::string fishLines(const CommandOutline& command, const std::string& start) {
  std::string text;
  for (const OptionOutline& option : command.options) {
    text += start;
    for (const std::string& name : option.names) {
      text += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    }
    if (option.takesFile() || option.takesFolder()) {
      text += " -r";
    } else if (!option.value.empty()) {
      text += fmt::format(" -x -a '{}'", fmt::join(option.choices, " "));
    }
    text += fmt::format(" -d {}\n", singleQuoted(backslashed(option.description, "\\")));
  }
  return text;
}

}  // namespace

std::string toBashCompletion(const CommandOutline& program) {
  std::string function = "_" + program.name;
  std::ranges::replace(function, '-', '_');
  std::string cases;
  std::vector<std::string> names;
  for (const CommandOutline& command : program.commands) {
    names.push_back(command.name);
    cases += fmt::format("  2:{})\n{}    ;;\n", command.name, bashBody(command));
  }
  if (!names.empty()) {
    cases += fmt::format("  1:*) words='{} --help --version' ;;\n", fmt::join(names, " "));
  }
  return fmt::format(R"({0}() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  case $((COMP_CWORD > 1 ? 2 : 1)):${{COMP_WORDS[1]}} in
{1}  *)
{2}    ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F {0} {3}
)",
                     function, cases, bashBody(program), program.name);
}

std::string toZshCompletion(const CommandOutline& program) {
  const std::string heading = fmt::format("#compdef {}\n", program.name);
  if (program.commands.empty()) return heading + zshArguments(program) + '\n';
  std::string list;
  std::string cases;
  for (const CommandOutline& command : program.commands) {
    list += fmt::format("\n    {}", singleQuoted(command.name + ":" + command.summary));
    cases += fmt::format("{})\n  {}\n  ;;\n", command.name, zshArguments(command));
  }
  return fmt::format(R"({}if ((CURRENT == 2)); then
  local commands=({})
  _describe command commands
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                     heading, list, cases);
}

std::string toFishCompletion(const CommandOutline& program) {
  const std::string start = "complete -c " + program.name;
  if (program.commands.empty()) return fishLines(program, start);
  std::string text = fishLines(program, start + " -n __fish_use_subcommand");
  for (const CommandOutline& command : program.commands) {
    text += fmt::format("{} -n __fish_use_subcommand -f -a {} -d {}\n", start, command.name,
                        singleQuoted(command.summary));
    text += fishLines(command,
                      fmt::format("{} -n '__fish_seen_subcommand_from {}'", start, command.name));
  }
  return text;
}

}  // namespace heddle::cli
