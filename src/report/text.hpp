// Text that is safe to show, and helpers for plurals and numbers in sentences.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::report {

// Valid UTF-8 on one line. A tab becomes four spaces. Other control characters, those that reorder
// text, and bytes that are not UTF-8 become escapes such as \x1b.
[[nodiscard]] std::string printable(std::string_view text);

// The characters in valid UTF-8, which stands in for its width on a terminal.
[[nodiscard]] std::size_t widthOf(std::string_view text);
[[nodiscard]] std::string padded(std::string text, std::size_t width);

[[nodiscard]] std::string replaced(std::string_view text, std::string_view old,
                                   std::string_view replacement);

// A final line break starts no further line.
[[nodiscard]] std::vector<std::string_view> linesOf(std::string_view text);

// "1 byte", "40,320 executions".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);
// "a 4-byte", "an 8-byte".
[[nodiscard]] std::string sized(std::uint64_t bytes);
[[nodiscard]] std::string grouped(std::uint64_t number);

}  // namespace heddle::report
