// One check or a suite of them, in the one shape that HTML, JUnit and SARIF are written from.
#pragma once

#include <string>
#include <vector>

#include "options/settings.hpp"
#include "report/result.hpp"

namespace heddle::report {

struct Document {
  struct Check {
    std::string name;
    std::string group;
    Result result;       // with the verdict that counts, which a suite's judge may have changed
    std::string json;    // of the result, with its pictures. Only a page needs it
    std::string report;  // for people, without colours
    std::string remark;  // from the suite's judge, or why the test did not run
    double seconds = 0;
    bool isSkipped = false;

    // One line on why the verdict is not `ok`.
    [[nodiscard]] std::string headline() const;
  };

  std::string subject;
  std::vector<Check> checks;
  std::vector<std::string> notes;  // what was not checked, and why
  Verdict verdict = Verdict::Ok;
  int exitCode = 0;
  double seconds = 0;
  bool isSuite = false;
  bool allowsIncomplete = false;
};

// Whether the settings ask for HTML, JUnit or SARIF.
[[nodiscard]] bool wantsDocument(const Settings& settings);
// Writes the files that the settings name. Returns the first failure in words, or nothing.
[[nodiscard]] std::string writeDocument(const Document& document, const Settings& settings);

[[nodiscard]] std::string toHtml(const Document& document);
[[nodiscard]] std::string toJunit(const Document& document);
[[nodiscard]] std::string toSarif(const Document& document);

// For XML and HTML, within an element or a quoted attribute. Line breaks stay.
[[nodiscard]] std::string escapedMarkup(std::string_view text);

}  // namespace heddle::report
