// Narrow and wide strings in the program's memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "runtime/memory/plain.hpp"

namespace heddle::runtime {

constexpr std::size_t kNoLimit = SIZE_MAX;

// Reads characters whose number is not known in advance, and declares them as one access.
template <typename Char>
class TextReader {
 public:
  explicit TextReader(const Char* text) : text_(text) {}

  Char operator[](std::size_t index) {
    seen_ = std::max(seen_, index + 1);
    while (index >= accessible_) lookAhead();
    return text_[index];
  }

  // Declares everything up to the furthest character read.
  void declare() const {
    if (seen_ != 0) useBytes(text_, seen_ * sizeof(Char));
  }

 private:
  void lookAhead() {
    constexpr std::size_t kChunk = 64;
    const std::size_t more = accessibleBytes(text_ + accessible_, kChunk) / sizeof(Char);
    if (more == 0) {
      // A text that runs off its block because it was never written is reported for that.
      if (accessible_ != 0) useBytes(text_, accessible_ * sizeof(Char));
      declare();
    }
    accessible_ += std::max<std::size_t>(more, 1);
  }

  const Char* text_;
  std::size_t seen_ = 0;
  std::size_t accessible_ = 0;
};

// The index of the first character that `stops`, or `limit`. Declares the read, that one included.
template <typename Char, typename Predicate>
std::size_t scanUntil(const Char* text, std::size_t limit, Predicate stops) {
  TextReader<Char> reader(text);
  std::size_t index = 0;
  while (index < limit && !stops(reader[index])) ++index;
  reader.declare();
  return index;
}

// Declares the read of a string with its terminator, or of `limit` characters.
template <typename Char>
std::basic_string_view<Char> useText(const Char* text, std::size_t limit = kNoLimit) {
  return {text, scanUntil(text, limit, [](Char c) { return c == 0; })};
}

// The same, for a string that goes on to a C function.
inline const char* usedText(const char* text) {
  useText(text);
  return text;
}

// Writes as much of `text` as fits in `capacity` bytes with a terminator.
inline void storeText(char* to, std::string_view text, std::size_t capacity = kNoLimit) {
  if (capacity == 0) return;
  const std::size_t length = std::min(text.size(), capacity - 1);
  if (length != 0) storeBytes(to, text.data(), length);
  store(to + length, '\0');
}

// A product that overflows becomes a size that no block has.
inline std::size_t bytesOf(std::size_t count, std::size_t size) {
  std::size_t bytes = 0;
  return __builtin_mul_overflow(count, size, &bytes) ? SIZE_MAX : bytes;
}

}  // namespace heddle::runtime
