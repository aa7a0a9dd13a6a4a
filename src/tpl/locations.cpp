#include "tpl/locations.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace heddle::tpl {

std::uint32_t findLocation(const Source& source, std::string_view name) {
  const auto found = std::ranges::find(source.locations, name, &Location::name);
  return found == source.locations.end() ? kNone : found - source.locations.begin();
}

std::uint32_t takeLocation(Lexer& lexer, const Source& source) {
  const Token& name = lexer.expectName("a location");
  const std::uint32_t location = findLocation(source, name.text);
  if (location == kNone) {
    throw SyntaxError(name.position,
                      fmt::format("`{}` is not declared as a shared location", name.text));
  }
  return location;
}

}  // namespace heddle::tpl
