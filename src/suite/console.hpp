// A suite's results for people, as they come in.
#pragma once

#include "report/palette.hpp"
#include "suite/test.hpp"

namespace heddle::suite {

// Under the JSON format it shows the progress line alone.
class Console {
 public:
  Console(const std::vector<Test>& tests, const Options& options);

  [[nodiscard]] bool hasColour() const { return paint_.enabled; }
  // For each test in turn.
  void showTest(std::size_t index, const std::optional<Outcome>& outcome);
  // Only on a terminal.
  void showProgress(std::size_t done, const std::vector<std::string_view>& running);
  void showSummary(const Outcomes& outcomes, const Totals& totals, double seconds);

 private:
  void write(const std::string& text);
  [[nodiscard]] std::string heading(std::size_t index) const;
  [[nodiscard]] std::string describe(const Outcome& outcome) const;
  [[nodiscard]] std::string titleOf(std::size_t index) const;
  [[nodiscard]] std::string reports(const Outcomes& outcomes) const;
  [[nodiscard]] std::string assumptions(const Outcomes& outcomes) const;
  [[nodiscard]] std::string failures(const Outcomes& outcomes) const;
  [[nodiscard]] std::string lastLine(const Totals& totals, double seconds) const;

  const std::vector<Test>& tests_;
  const Options& options_;
  report::Palette paint_;
  std::string progress_;  // as it now stands on the terminal
};

}  // namespace heddle::suite
