// A suite's results for programs: JSON, a document, and the files of the output folder.
#pragma once

#include "report/document.hpp"
#include "suite/test.hpp"

namespace heddle::suite {

[[nodiscard]] std::string toJson(const std::vector<Test>& tests, const Outcomes& outcomes,
                                 const Options& options, double seconds);

[[nodiscard]] report::Document toDocument(const std::vector<Test>& tests, const Outcomes& outcomes,
                                          const Options& options, double seconds);

// Prints the results unless the format is for people, and writes the files that the settings name.
// Returns a failure in words, or nothing.
[[nodiscard]] std::string writeRecords(const std::vector<Test>& tests, const Outcomes& outcomes,
                                       const Options& options, double seconds);

// For tests that are only listed, and so have no verdict.
[[nodiscard]] std::string toJsonList(const std::vector<Test>& tests);

// A name for a file about this test, without an extension. It is readable, depends on no other
// test, and differs for any two tests.
[[nodiscard]] std::string fileStemOf(const Test& test);

// Each test is written as it ends, so a run that is interrupted leaves what it had. An empty path
// writes nothing. Throws std::runtime_error.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path folder);
  void add(const Test& test, const std::optional<Outcome>& outcome) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace heddle::suite
