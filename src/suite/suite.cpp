#include "suite/suite.hpp"

#include <poll.h>

#include <fmt/core.h>
#include "base/memory_cap.hpp"
#include "report/text.hpp"
#include "suite/child.hpp"
#include "suite/console.hpp"
#include "suite/records.hpp"
#include "suite/tokens.hpp"

namespace heddle::suite {
namespace {

constexpr int kPollMilliseconds = 200;

// Tests start in order, and are shown in order, whichever ends first.
class Run {
 public:
  Run(const std::vector<Test>& tests, const Options& options)
      : tests_(tests),
        options_(options),
        jobs_(options.jobs != 0 ? options.jobs : usableCores()),
        console_(tests, options),
        folder_(options.outputFolder),
        outcomes_(tests.size()) {}

  int run() {
    const auto start = std::chrono::steady_clock::now();
    while (shown_ < tests_.size()) {
      startMore();
      show();
      collect();
    }
    const double seconds =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    const Totals totals(outcomes_, options_.settings.allowIncomplete);
    console_.showSummary(outcomes_, totals, seconds);
    std::string failure = writeRecords(tests_, outcomes_, options_, seconds);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) failure = "cannot write the report";
    if (failure.empty()) return totals.exitCode;
    fmt::print(stderr, "error: {}\n", report::printable(failure));
    return exitCodeOf(Verdict::Error, false);
  }

 private:
  void startMore() {
    for (; started_ < tests_.size() && running_.size() < jobs_; started_++) {
      if (tests_[started_].ignored) continue;
      Settings settings = tests_[started_].settings;
      settings.colour = console_.hasColour();
      settings.workers = jobs_;
      settings.maxMemoryMiB = MemoryCap(settings.maxMemoryMiB).mostMiB();  // one default for all
      settings.tokenPipe = tokens_.path();
      running_.try_emplace(started_, tests_[started_], settings, options_.graceSeconds);
    }
    if (started_ == tests_.size()) tokens_.release(jobs_ - running_.size());
  }

  void show() {
    for (; shown_ < started_ && !running_.contains(shown_); shown_++) {
      console_.showTest(shown_, outcomes_[shown_]);
      folder_.add(tests_[shown_], outcomes_[shown_]);
    }
    std::vector<std::string_view> names;
    names.reserve(running_.size());
    for (const auto& [index, child] : running_) names.push_back(tests_[index].name);
    console_.showProgress(started_ - running_.size(), names);
  }

  void collect() {
    if (running_.empty()) return;
    std::vector<pollfd> waits;
    waits.reserve(running_.size());
    for (const auto& [index, child] : running_) waits.push_back({child.descriptor(), POLLIN, 0});
    poll(waits.data(), waits.size(), kPollMilliseconds);
    for (auto entry = running_.begin(); entry != running_.end();) {
      auto& [index, child] = *entry;
      std::optional<Outcome>& outcome = outcomes_[index] = child.poll();
      if (outcome && tests_[index].judge) tests_[index].judge(*outcome);
      entry = outcome ? running_.erase(entry) : std::next(entry);
    }
  }

  const std::vector<Test>& tests_;
  const Options& options_;
  unsigned jobs_;
  Console console_;
  OutputFolder folder_;
  Outcomes outcomes_;
  Tokens tokens_;
  std::map<std::size_t, Child> running_;
  std::size_t started_ = 0;
  std::size_t shown_ = 0;
};

}  // namespace

int run(const std::vector<Test>& tests, const Options& options) {
  return Run(tests, options).run();
}

}  // namespace heddle::suite
