#include "options/settings.hpp"

#include <algorithm>
#include <array>

namespace heddle {
namespace {

constexpr std::array<std::string_view, 4> kFormats = {"human", "json", "junit", "sarif"};

}  // namespace

std::string_view nameOf(Format format) { return kFormats[static_cast<std::size_t>(format)]; }

std::optional<Format> parseFormat(std::string_view name) {
  const auto* const found = std::ranges::find(kFormats, name);
  if (found == kFormats.end()) return std::nullopt;
  return static_cast<Format>(found - kFormats.begin());
}

}  // namespace heddle
