// The tests in a workspace's executables, and which of them the user wants.
#pragma once

#include "cargo/build.hpp"
#include "suite/suite.hpp"

namespace heddle::cargo {

struct TestCase {
  const Program* program = nullptr;
  std::string name;
  bool hasHarness = true;  // otherwise it is the whole program
  bool capturesOutput = true;
  bool isBenchmark = false;
  bool ignored = false;
  std::string ignoredBecause;
  bool shouldPanic = false;
  std::string expectedPanic;  // a part of its message
};

// As the options of Rust's own harness have it.
struct Selection {
  Fields filters;
  Fields skips;
  bool exact = false;
  bool onlyIgnored = false;
  bool includeIgnored = false;
  bool excludeShouldPanic = false;
  bool noCapture = false;
};

struct TestList {
  std::vector<TestCase> tests;
  std::size_t filteredOut = 0;
};

[[nodiscard]] TestList selectTests(const Built& built, const Selection& selection);

// With the checkpoint file that is its own.
[[nodiscard]] suite::Test toSuiteTest(const TestCase& test, const Built& built, Settings settings);

}  // namespace heddle::cargo
