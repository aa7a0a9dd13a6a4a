// printf's conversions, over the program's memory.
#pragma once

#include <cstdarg>
#include <optional>
#include <string_view>

namespace heddle::runtime {

struct Target {
  const char* begin = nullptr;
  std::size_t capacity = 0;
};

// Declares what the format and its arguments read and write, and formats them. The text lasts
// until the thread's next call. Returns nothing, with errno set, if a conversion fails. A text
// that the program keeps may stand for an address in it, as a hash would. If it is meant for
// `target`, then no string that goes into it may lie there.
[[nodiscard]] std::optional<std::string_view> formatText(const char* format, va_list arguments,
                                                         bool isKept = false, Target target = {});

}  // namespace heddle::runtime

// The body of a variadic model: returns `call`, which may use the va_list `arguments`.
#define HEDDLE_WITH_ARGUMENTS(last, call) \
  va_list arguments;                      \
  va_start(arguments, last);              \
  const int result = (call);              \
  va_end(arguments);                      \
  return result
