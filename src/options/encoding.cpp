// Settings travel as `key=value` lines. The form is written here rather than taken from JSON
// because a file name may hold any bytes, and must arrive unchanged.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <stdexcept>

#include "options/settings.hpp"
#include "options/table.hpp"

namespace heddle {
namespace {

// Saved files may hold these keys, which no longer have any effect.
constexpr std::array<std::string_view, 1> kRetiredKeys = {"fail-on-exit-status"};

void decodeLine(std::string_view line, Settings& settings) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) {
    throw std::runtime_error(fmt::format("{}: `{}` is not key=value", kSettingsVariable, line));
  }
  const std::string_view key = line.substr(0, equals);
  const std::string_view text = line.substr(equals + 1);
  if (std::ranges::count(kRetiredKeys, key) != 0) return;
  const auto option = std::ranges::find(options::table(), key, &options::Option::key);
  if (key.empty() || option == options::table().end()) {
    throw std::runtime_error(fmt::format("{}: unknown key `{}`", kSettingsVariable, key));
  }
  if (!option->decode(text, settings)) {
    throw std::runtime_error(
        fmt::format("{}: `{}` is not a valid value for `{}`", kSettingsVariable, text, key));
  }
}

}  // namespace

std::string encodeSettings(const Settings& settings) {
  std::string text;
  for (const options::Option& option : options::table()) {
    if (!option.key.empty()) text += fmt::format("{}={}\n", option.key, option.encode(settings));
  }
  return text;
}

Settings decodeSettings(const std::string& text) {
  Settings settings;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (!line.empty()) decodeLine(line, settings);
  }
  return settings;
}

}  // namespace heddle
