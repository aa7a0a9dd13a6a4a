// Everything that a checking executable needs to know from the command line, and the text in which
// that travels to it and into saved files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "explore/options.hpp"
#include "options/client_settings.hpp"
#include "options/input_settings.hpp"

namespace heddle {

enum class Format : std::uint8_t { Human, Json, Junit, Sarif };

constexpr const char* kFormatNames = "human|json|junit|sarif";

[[nodiscard]] std::string_view nameOf(Format format);
[[nodiscard]] std::optional<Format> parseFormat(std::string_view name);

struct Settings {
  SearchOptions search;
  InputSettings inputs;
  ClientSettings clients;

#define SETTING(type, member, initial, ...) type member{initial};
#define EXISTING(...)
#include "options/table.def"
#undef EXISTING
#undef SETTING

  // Whether a failing execution should be kept whole, for an HTML page to draw.
  [[nodiscard]] bool wantsPicture() const { return keepsPicture || !htmlFile.empty(); }
};

// The command passes Settings to the executable that it built in this environment variable.
constexpr const char* kSettingsVariable = "HEDDLE_SETTINGS";

[[nodiscard]] std::string encodeSettings(const Settings& settings);
// Missing keys keep their defaults. Throws std::runtime_error, naming the fault.
[[nodiscard]] Settings decodeSettings(const std::string& text);

}  // namespace heddle
