// The possible answers to a check, with their names and exit codes.
#pragma once

#include <cstdint>
#include <string_view>

namespace heddle {

enum class Verdict : std::uint8_t {
  Ok,
  Race,
  Assertion,
  Deadlock,
  Livelock,
  UseAfterFree,
  DoubleFree,
  InvalidFree,
  OutOfBounds,
  Uninitialised,
  Crash,
  Leak,
  NotRobust,
  NotLinearizable,
  Error,
  Incomplete,
  Unsupported,
};

// As in JSON: "ok", "use-after-free".
[[nodiscard]] std::string_view nameOf(Verdict verdict);
// For a sentence: "a use after free".
[[nodiscard]] std::string_view phraseOf(Verdict verdict);
// Whether the checked program is at fault.
[[nodiscard]] bool isBug(Verdict verdict);
[[nodiscard]] int exitCodeOf(Verdict verdict, bool allowIncomplete);

}  // namespace heddle
