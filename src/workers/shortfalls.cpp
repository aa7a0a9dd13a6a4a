// Words the reasons why a search is `incomplete`, and what it did cover.
#include <fmt/core.h>

#include <cmath>

#include "report/bounds.hpp"
#include "report/text.hpp"
#include "workers/coordinator.hpp"

namespace heddle::workers {
namespace {

std::string describeEstimate(const Outcome& outcome) {
  if (!outcome.estimate) return "the executions are too long for --estimate to count them in time";
  const Estimate& estimate = *outcome.estimate;
  const auto count = [&](double number) {
    return estimate.isExact ? report::grouped(std::llround(number)) : roughCount(number);
  };
  const std::string blocked =
      estimate.blocked >= 0.5 ? fmt::format(" ({} blocked)", count(estimate.blocked)) : "";
  return fmt::format("this is only an estimate: {}{} executions{}, which take one worker {}",
                     estimate.isExact ? "" : "about ", count(estimate.executions), blocked,
                     roughTime(estimate.runs() / outcome.runsPerSecond));
}

std::string describeTimeout(const Outcome& outcome, const Settings& settings) {
  std::string text = fmt::format("the search reached its time limit of {:g} s (--timeout)",
                                 settings.search.timeoutSeconds);
  if (outcome.estimate) {
    text += fmt::format("; it has about {} executions", roughCount(outcome.estimate->executions));
  }
  return text;
}

std::string describeSamples(const Tally& tally, const Settings& settings) {
  const std::string samples =
      fmt::format("{} (--seed {}), which may repeat", report::counted(tally.samples, "random run"),
                  settings.seed);
  if (settings.samples != 0) return "--sample made only " + samples;
  return fmt::format("the search could not end in time, so after {} in order it made {}",
                     report::counted(tally.runs() - tally.samples, "run"), samples);
}

}  // namespace

std::vector<std::string> describeShortfalls(const Outcome& outcome, const Settings& settings) {
  std::vector<std::string> reasons;
  switch (outcome.end) {
    case Outcome::End::Finished:
      break;
    case Outcome::End::Halted:
      return reasons;
    case Outcome::End::TimedOut:
      reasons.push_back(describeTimeout(outcome, settings));
      break;
    case Outcome::End::Bounded:
      reasons.push_back(report::describeExecutionBound(settings.search));
      break;
    case Outcome::End::Interrupted:
      reasons.emplace_back("a signal stopped the search");
      break;
    case Outcome::End::OutOfMemory:
    case Outcome::End::Troubled:
      reasons.push_back(outcome.trouble);
      break;
    case Outcome::End::Estimated:
      reasons.push_back(describeEstimate(outcome));
      break;
  }
  if (settings.samples != 0 || outcome.tally.samples != 0) {
    reasons.push_back(describeSamples(outcome.tally, settings));
  }
  if (outcome.tally.pruned != 0)
    reasons.push_back(report::describePreemptionBound(settings.search));
  return reasons;
}

}  // namespace heddle::workers
