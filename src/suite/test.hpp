// What a suite is asked to do: its tests, and the options of the whole.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "options/settings.hpp"
#include "suite/outcome.hpp"

namespace heddle::suite {

constexpr double kDefaultTimeoutSeconds = 10;

struct Test {
  std::string name;
  // Tells apart tests of one name, and is printed above each run of tests that share it.
  std::string group;
  std::filesystem::path executable;      // built by Heddle
  std::vector<std::string> arguments;    // from argv[0]
  std::vector<std::string> environment;  // NAME=VALUE, over that of this process
  std::filesystem::path folder;          // to run in; if empty, this process's own
  Settings settings;                     // paths in them must be absolute
  // For a test that expects something other than `ok`. It may change the outcome.
  std::function<void(Outcome&)> judge;
  bool ignored = false;
  std::string ignoredBecause;
};

struct Options {
  Settings settings;  // of the whole: the format, the model, allowIncomplete and buildSeconds
  unsigned jobs = 0;  // 0: one for each core
  std::filesystem::path outputFolder;  // takes each test's report and summary.csv, unless empty
  std::size_t filteredOut = 0;
  std::vector<std::string> notes;  // what was not checked, and why
  bool quiet = false;              // no line for a test that is `ok` or ignored
  bool relaxes = false;            // looks for weaker orders, in place of reporting each test
  // How long a test may outlive its timeout, to explain a finding, before it is killed.
  double graceSeconds = 60;
};

}  // namespace heddle::suite
