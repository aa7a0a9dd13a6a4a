// The forms that a result can take, and the files that it may be written to.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "options/settings.hpp"

namespace heddle::report {

constexpr const char* kFormatNames = "human|json|junit|sarif";

[[nodiscard]] std::string_view nameOf(Format format);
[[nodiscard]] std::optional<Format> parseFormat(std::string_view name);

// An option that writes the result to a file, beside the normal report.
struct OutputOption {
  const char* name;
  const char* description;
  std::string Settings::* file;
};

inline constexpr std::array kOutputOptions = {
    OutputOption{"--html", "Also write the result as a page for a browser", &Settings::htmlFile},
    OutputOption{"--junit", "Also write the result as JUnit XML", &Settings::junitFile},
    OutputOption{"--sarif", "Also write the result as SARIF 2.1.0", &Settings::sarifFile},
};

// Throws std::runtime_error unless the file can be written, so that no long search is wasted.
void setOutputFile(const OutputOption& option, const std::string& file, Settings& settings);
void copyOutputFiles(const Settings& from, Settings& to);

// Whether a failing execution should be kept whole, in Trace::picture.
[[nodiscard]] inline bool wantsPicture(const Settings& settings) {
  return settings.keepsPicture || !settings.htmlFile.empty();
}

}  // namespace heddle::report
