// Writes the man page of a command line.
#include <fmt/format.h>

#include <algorithm>

#include "cli/command_line.hpp"
#include "cli/manual/outline.hpp"
#include "report/text.hpp"

namespace heddle::cli {
namespace {

constexpr const char* kOverview = R"(.SH DESCRIPTION
Heddle runs a concurrent program through every execution that the memory model allows, each once.
It either proves that none fails or shows the one that does.
It takes unmodified C, C++ and Rust.
)";

constexpr const char* kReference = R"(.SH ENVIRONMENT
.TP
.B HEDDLE_CACHE
The folder of the cache; by default \fIheddle\fR in $XDG_CACHE_HOME or \fI\(ti/.cache\fR.
.TP
.B HEDDLE_CACHE_SIZE
Its limit, such as 500M; by default 1G.
.TP
.B HEDDLE_OPTIONS
Options for a program that \fBheddle cc\fR built.
.TP
.BR HEDDLE_CLANG ", " HEDDLE_LLD ", " HEDDLE_SYMBOLIZER ", " HEDDLE_GDB ", " RUSTC
Other paths for these tools.
.TP
.B NO_COLOR
No colour on a terminal.
)";

constexpr const char* kEnding = R"(.SH EXIT STATUS
.TP
.B 0
\fIok\fR: no execution fails, under the assumptions that are printed.
.TP
.B 1
A bug was found.
.TP
.B 2
Bad usage or input, or the program does not compile.
.TP
.B 3
\fIincomplete\fR: a limit ended the search, and it found no bug.
.TP
.B 4
\fIunsupported\fR: the program reached something that Heddle cannot model.
.SH SEE ALSO
.BR heddle (1),
.BR cargo\-heddle (1),
and the manual in \fIshare/doc/heddle\fR.
)";

// One line of text, which roff takes for nothing else.
std::string escaped(std::string_view text) {
  std::string result = "\\&";
  for (const char letter : text) {
    if (letter == '\\') {
      result += "\\e";
    } else if (letter == '-') {
      result += "\\-";
    } else if (letter == '`') {
      result += "\\(ga";
    } else {
      result += letter == '\n' ? ' ' : letter;
    }
  }
  return result;
}

std::string entryOf(const OptionOutline& option) {
  std::string names = escaped(fmt::format("{}", fmt::join(option.names, ", ")));
  if (!option.names.empty() && !option.value.empty()) names += ' ';
  return fmt::format(".TP\n\\fB{}\\fI{}\\fR\n{}\n", names, escaped(option.value),
                     escaped(option.description));
}

std::string optionsOf(const CommandOutline& command) {
  std::string text = ".SH OPTIONS\n";
  for (const OptionOutline& operand : command.operands) text += entryOf(operand);
  std::vector<std::string> groups;
  for (const OptionOutline& option : command.options) {
    if (std::ranges::count(groups, option.group) == 0) groups.push_back(option.group);
  }
  for (const std::string& group : groups) {
    if (group != "Options") text += fmt::format(".SS {}\n", escaped(group));
    for (const OptionOutline& option : command.options) {
      if (option.group == group) text += entryOf(option);
    }
  }
  return text;
}

}  // namespace

std::string toManPage(const CommandOutline& command, const std::string& parent) {
  const std::string title = parent.empty() ? command.name : parent + "-" + command.name;
  std::string spoken = title;
  std::ranges::replace(spoken, '-', ' ');
  std::string page = fmt::format(
      ".TH {0} 1 \"\" \"Heddle " HEDDLE_VERSION
      "\"\n.SH NAME\n{0} \\- {1}\n.SH SYNOPSIS\n.B {2}\n{3}[\\fIOPTIONS\\fR]\n",
      title, escaped(command.summary), spoken, command.commands.empty() ? "" : ".I COMMAND\n");
  for (const OptionOutline& operand : command.operands) page += ".I " + operand.value + "\n";

  if (!command.commands.empty()) page += std::string(kOverview) + ".SH COMMANDS\n";
  for (const CommandOutline& inner : command.commands) {
    page += fmt::format(".TP\n.B {1}\n{2}. See\n.BR {0}\\-{1} (1).\n", title, inner.name,
                        escaped(inner.summary));
  }
  page += optionsOf(command) + ".PP\n";
  for (const std::string_view line : report::linesOf(command.footer)) {
    if (!line.empty() && line != kExitCodes) page += escaped(line) + '\n';
  }
  return page + (parent.empty() ? kReference : "") + kEnding;
}

}  // namespace heddle::cli
