// What a verdict rests on besides the memory model.
//
// Code tells assumptions apart by their ids, and never by their text. A new one is written where it
// is made. Only those that two modules need are named here.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "report/source.hpp"

namespace heddle::report {

struct AssumptionKind {
  std::string_view id;  // lower-case words with hyphens. JSON shows it, so it never changes
  std::string_view text;
};

struct Assumption {
  std::string text;
  SourcePosition position;  // unknown if it is about the whole program
  std::string id;           // empty in a result that version 0.1 wrote

  [[nodiscard]] static Assumption of(AssumptionKind kind, SourcePosition position = {}) {
    return {std::string(kind.text), std::move(position), std::string(kind.id)};
  }
};

// Tells the runner of a suite that a test called GTEST_SKIP.
constexpr AssumptionKind kTestSkipped{"test-skipped", "the test skips itself here"};
constexpr AssumptionKind kEmptyInput{"empty-input", "standard input is empty"};
// The search was exhausted, and `assume` discarded every execution.
constexpr AssumptionKind kAssumedAway{"all-assumed-away",
                                      "no execution gets past the program's own assumptions"};

[[nodiscard]] inline bool contains(const std::vector<Assumption>& list, AssumptionKind kind) {
  return std::ranges::find(list, kind.id, &Assumption::id) != list.end();
}

// Adds it unless the list would then print the same line twice.
inline void addOnce(std::vector<Assumption>& list, const Assumption& assumption) {
  const auto isSame = [&](const Assumption& other) {
    return other.id == assumption.id && other.text == assumption.text &&
           other.position.line == assumption.position.line &&
           other.position.file == assumption.position.file;
  };
  if (std::ranges::none_of(list, isSame)) list.push_back(assumption);
}

}  // namespace heddle::report
