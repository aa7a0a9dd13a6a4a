// The options that several commands share.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <limits>

#include "cli/commands.hpp"
#include "options/settings.hpp"

namespace heddle::cli {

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

// Each starts a group of the help, which options that are added next join. The settings must
// outlive the parsing, and what they hold now is shown as the default.
void addSearchOptions(CLI::App& command, Settings& settings);
void addLimitOptions(CLI::App& command, Settings& settings);
// Also adds --html, --junit and --sarif.
void addFormatOption(CLI::App& command, Settings& settings);
void addFixOptions(CLI::App& command, Settings& settings);
// For one search, and so not for a suite.
void addLargeSearchOptions(CLI::App& command, Settings& settings);
// Throws UsageError for those of them that exclude each other.
void checkLargeSearchOptions(const Settings& settings);

}  // namespace heddle::cli
