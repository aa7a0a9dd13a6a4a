// Turns the rows of the table of options into flags of a command line.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>

#include "cli/commands.hpp"
#include "options/table.hpp"

namespace heddle::cli {

using options::Group;

// CLI11's own conversions accept -1 as unsigned, and their messages do not say what is wanted.
template <typename Number>
CLI::Option* addPositive(CLI::App& command, const std::string& name, Number& number,
                         const std::string& description, bool allowsZero = false) {
  const auto parse = [name, &number, allowsZero](const std::string& text) {
    constexpr Number kGreatest = std::numeric_limits<Number>::max();
    const char* last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, number);
    if (error == std::errc{} && end == last && (number > 0 || allowsZero) && number <= kGreatest)
      return;
    const std::string wanted =
        std::is_integral_v<Number>
            ? fmt::format("a whole number from {} to {}", allowsZero ? 0 : 1, kGreatest)
            : "a number above 0";
    throw UsageError(fmt::format("{} needs {}, not `{}`", name, wanted, text));
  };
  return command.add_option_function<std::string>(name, parse, description)->type_name("N");
}

// Adds the table's options of one group. It starts that group in the help, so options that are
// added next join it. The settings must outlive the parsing, and the help shows the numbers that
// they hold now as the defaults. A protocol takes no option that needs shared memory.
void addOptions(CLI::App& command, Group group, Settings& settings, bool isForProtocol = false);
// Adds one of the table's options, for a command that does not take its whole group.
CLI::Option* addOption(CLI::App& command, std::string_view flag, Settings& settings);
// Throws UsageError for options of a large search that exclude each other.
void checkLargeSearchOptions(const Settings& settings);

}  // namespace heddle::cli
