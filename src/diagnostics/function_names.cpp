#include "diagnostics/function_names.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <utility>

namespace heddle::runtime {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// Moves an escape such as `$u7b$` from the start of `path` to the end of `text`, as UTF-8.
bool takeCharacter(std::string_view& path, std::string& text) {
  if (!path.starts_with("$u")) return false;
  std::uint32_t code = 0;
  const auto [end, error] = std::from_chars(path.begin() + 2, path.end(), code, 16);
  if (error != std::errc{} || end == path.end() || *end != '$') return false;
  path = {end + 1, path.end()};
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>((more == 0 ? 0 : 0xff80 >> more) | code >> (6 * more));
  for (int index = more; index-- > 0;)
    text += static_cast<char>(0x80 | (code >> (6 * index) & 0x3f));
  return true;
}

// Rust's older mangling borrows C++'s, and spells punctuation in these ways.
std::string withoutRustEscapes(std::string_view path) {
  using Escape = std::pair<std::string_view, std::string_view>;
  constexpr auto kEscapes = std::to_array<Escape>({
      {"$LT$", "<"},
      {"$GT$", ">"},
      {"$LP$", "("},
      {"$RP$", ")"},
      {"$RF$", "&"},
      {"$BP$", "*"},
      {"$C$", ","},
      {"..", "::"},
  });
  std::string text;
  while (!path.empty()) {
    // A part may not begin with `$`, so it gets an underscore first.
    if (path.starts_with("_$") && (text.empty() || text.ends_with("::"))) path.remove_prefix(1);
    if (takeCharacter(path, text)) continue;
    const auto* escape = std::ranges::find_if(
        kEscapes, [&](const Escape& known) { return path.starts_with(known.first); });
    const bool isEscape = escape != kEscapes.end();
    text += isEscape ? escape->second : path.substr(0, 1);
    path.remove_prefix(isEscape ? escape->first.size() : 1);
  }
  return text;
}

// Without the balanced brackets, if any, that end the text.
std::string_view withoutLast(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return text;
  int depth = 0;
  for (std::size_t end = text.size(); end-- > 0;) {
    if (text[end] == close) depth++;
    if (text[end] == open && --depth == 0) return text.substr(0, end);
  }
  return text;
}

}  // namespace

std::string demangled(const char* symbol) {
  if (!std::string_view(symbol).starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      __cxxabiv1::__cxa_demangle(symbol, nullptr, nullptr, nullptr), std::free);
  return name != nullptr ? name.get() : symbol;
}

std::string readableFunction(std::string_view demangled) {
  constexpr std::size_t kHashLength = std::string_view("::h0123456789abcdef").size();
  const std::size_t hash = demangled.rfind("::h");
  if (hash != kNowhere && hash + kHashLength == demangled.size() &&
      demangled.find_first_not_of("0123456789abcdef", hash + 3) == kNowhere) {
    return withoutRustEscapes(demangled.substr(0, hash));
  }
  if (demangled.ends_with(") const")) demangled = demangled.substr(0, demangled.rfind(' '));
  return std::string(withoutLast(demangled, '(', ')'));
}

std::string unqualified(std::string_view function) {
  function = withoutLast(function, '<', '>');
  const std::size_t divider = function.find_last_of(": ");
  const std::string_view last = divider == kNowhere ? function : function.substr(divider + 1);
  return std::string(last == "operator()" || last.ends_with('}') ? "closure" : last);
}

}  // namespace heddle::runtime
