#include "options/table.hpp"

#include <fmt/format.h>

#include <charconv>

namespace heddle::options {
namespace {

using enum Decides;
using enum Form;
using enum Group;

#define SETTING(type, member, initial, ...) EXISTING(member, __VA_ARGS__)
#define EXISTING(member, ...)                                                          \
  {.memberOf = [](Settings& all) -> Member::Pointer { return &all.member; },           \
   .valueIn = [](const Settings& all) -> Member::ConstPointer { return &all.member; }, \
   __VA_ARGS__},
constexpr Option kTable[] = {
#include "options/table.def"
};

std::string encodeValue(MemoryModel model) { return std::string(nameOf(model)); }
std::string encodeValue(Format format) { return std::string(nameOf(format)); }
std::string encodeValue(const std::string& text) {
  std::string result;
  for (const char byte : text) {
    if (byte == '\n' || byte == '\\') result += '\\';
    result += byte == '\n' ? 'n' : byte;
  }
  return result;
}
template <typename Number>
std::string encodeValue(Number number) {
  return fmt::to_string(number);
}

// Each returns whether the text was valid.
bool decodeValue(std::string_view text, MemoryModel& model) {
  const std::optional<MemoryModel> parsed = parseMemoryModel(text);
  model = parsed.value_or(model);
  return parsed.has_value();
}
bool decodeValue(std::string_view text, Format& format) {
  format = parseFormat(text).value_or(Format::Human);
  return text == encodeValue(format);
}
bool decodeValue(std::string_view text, bool& flag) {
  flag = text == "true";
  return text == encodeValue(flag);
}
bool decodeValue(std::string_view text, std::string& result) {
  result.clear();
  for (std::size_t index = 0; index < text.size(); index++) {
    const bool escaped = text[index] == '\\';
    if (escaped && ++index == text.size()) return false;
    result += escaped && text[index] == 'n' ? '\n' : text[index];
  }
  return true;
}
template <typename Number>
bool decodeValue(std::string_view text, Number& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end();
}

}  // namespace

std::span<const Option> table() { return kTable; }

std::string Option::encode(const Settings& settings) const {
  return std::visit([](const auto* member) { return encodeValue(*member); }, valueIn(settings));
}

bool Option::decode(std::string_view text, Settings& settings) const {
  return std::visit([&](auto* member) { return decodeValue(text, *member); }, memberOf(settings));
}

std::string encodeChanges(const Settings& settings, const Settings& base,
                          bool (*isWanted)(const Option&)) {
  std::string text;
  for (const Option& option : table()) {
    if (option.key.empty() || !isWanted(option)) continue;
    const std::string value = option.encode(settings);
    if (value != option.encode(base)) text += fmt::format("{}={}\n", option.key, value);
  }
  return text;
}

}  // namespace heddle::options
