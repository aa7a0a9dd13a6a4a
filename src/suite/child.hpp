// The process that checks one test.
#pragma once

#include <chrono>

#include "base/files.hpp"
#include "base/process.hpp"
#include "suite/test.hpp"

namespace heddle::suite {

// Replaces this process by the test's executable. If that fails, it says why and exits.
[[noreturn]] void become(const Test& test, const Settings& settings);

// It leaves no file behind, and does not outlive this process.
class Child {
 public:
  Child(const Test& test, const Settings& settings, double graceSeconds);

  // Becomes readable when `poll` may have something to do.
  [[nodiscard]] int descriptor() const { return output_.number(); }
  [[nodiscard]] double seconds() const;
  // Does not block. Gives the outcome once, when the process has ended or has had to be killed.
  [[nodiscard]] std::optional<Outcome> poll();

 private:
  void start(Settings settings);
  [[nodiscard]] Outcome conclude(ExitStatus status) const;
  [[nodiscard]] Outcome failure(const std::string& message) const;

  const Test& test_;
  double mostSeconds_;  // 0: no limit
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Descriptor output_;
  Descriptor result_;
  Subprocess process_;
  std::string startError_;
  std::string text_;  // its standard output and standard error
};

}  // namespace heddle::suite
