#include "cargo/fields.hpp"

#include <fmt/core.h>

#include <charconv>

namespace heddle::cargo {

std::string encode(const Fields& fields) {
  std::string text;
  for (const std::string& field : fields) text += fmt::format("{}:{}\n", field.size(), field);
  return text;
}

std::optional<Fields> decode(std::string_view text) {
  Fields fields;
  while (!text.empty()) {
    std::size_t size = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), size);
    text = {end, text.end()};
    if (error != std::errc{} || text.size() < 2 || size > text.size() - 2 || text[0] != ':' ||
        text[size + 1] != '\n') {
      return std::nullopt;
    }
    fields.emplace_back(text.substr(1, size));
    text.remove_prefix(size + 2);
  }
  return fields;
}

}  // namespace heddle::cargo
