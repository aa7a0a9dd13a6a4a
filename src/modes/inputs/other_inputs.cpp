#include "modes/inputs/other_inputs.hpp"

#include <fmt/format.h>
#include <sys/time.h>

#include <algorithm>

#include "fixes/candidate_run.hpp"
#include "modes/replay/checkpoints.hpp"
#include "report/text.hpp"
#include "runtime/choices/inputs.hpp"
#include "runtime/core/machine.hpp"
#include "suite/child.hpp"
#include "workers/clock.hpp"
#include "workers/teamwork.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint32_t kOtherSeeds = 31;
constexpr std::array<std::uint32_t, 5> kOtherProcessorCounts{1, 3, 4, 8, 288};
// Of processor time: for all searches of one kind of input, and for any one.
constexpr double kSecondsForInput = 2;
constexpr double kMostSecondsForSearch = 1;
constexpr double kLeastSecondsForSearch = 0.25;

// Each shard and each rank would make the same searches, and a candidate run has a budget of its
// own.
bool maySearchAgain(const Settings& settings) {
  return settings.triesOtherInputs && settings.shard <= 1 && !settings.replay &&
         !settings.estimate && !machine.overridesOrders && !workers::wantsCluster(settings);
}

bool foundNothing(const report::Result& result) {
  const bool isFinishedShard = result.shard && result.shard->isFinished;
  return result.verdict == Verdict::Ok || isFinishedShard;
}

class OtherSearches {
 public:
  OtherSearches(const report::Result& first, const std::function<void()>& leave)
      : isAllowed_(foundNothing(first) && maySearchAgain(machine.settings)), leave_(leave) {
    const double timeout = machine.settings.search.timeoutSeconds;
    if (timeout > 0) deadline_ = workers::now() + timeout - first.exploreSeconds;
  }

  void beginInput() { secondsLeft_ = kSecondsForInput; }

  // Returns whether the search ran to its end. It does not return from one with a bug.
  bool passes(const InputSettings& inputs, double mostSeconds = kMostSecondsForSearch) {
    if (!isAllowed_ || secondsLeft_ <= 0 || (deadline_ > 0 && workers::now() > deadline_))
      return false;
    suite::Test test{.executable = "/proc/self/exe",
                     .arguments = programArguments(),
                     .settings = machine.settings};
    test.settings.inputs = inputs;
    test.settings.triesOtherInputs = false;
    const std::uint32_t workers = std::exchange(test.settings.workers, 1);
    const fixes::CandidateRun candidate = fixes::runCandidate(test, {mostSeconds, deadline_});
    secondsLeft_ -= candidate.processorSeconds;
    if (!isBug(candidate.result.verdict)) return candidate.result.verdict == Verdict::Ok;

    test.settings.workers = workers;
    test.settings.resumeFile.clear();
    leave_();
    const itimerval stopped{};
    setitimer(ITIMER_VIRTUAL, &stopped, nullptr);  // it would outlive its handler
    suite::become(test, test.settings);
  }

 private:
  bool isAllowed_;
  const std::function<void()>& leave_;
  double deadline_ = 0;
  double secondsLeft_ = 0;
};

std::string tryRandomBytes(OtherSearches& searches) {
  searches.beginInput();
  InputSettings inputs{.variesRand = isAskedFor(Input::Rand)};
  const double seconds =
      std::clamp(3 * workers::processorTime(), kLeastSecondsForSearch, kMostSecondsForSearch);
  std::uint32_t tried = 1;
  for (inputs.seed = 1; inputs.seed <= kOtherSeeds; inputs.seed++)
    tried += searches.passes(inputs, seconds) ? 1 : 0;
  searches.beginInput();
  inputs.choosesPicks = true;
  const bool hasPicked = isAskedFor(Input::Picks) && searches.passes(inputs);
  return fmt::format("the program asks for random numbers, and was tried with {}{}",
                     report::counted(tried, "sequence"),
                     hasPicked ? " and with each outcome of its first small picks" : "");
}

std::string tryProcessorCounts(OtherSearches& searches) {
  searches.beginInput();
  std::vector<std::uint32_t> tried{machine.settings.inputs.processors};
  for (const std::uint32_t count : kOtherProcessorCounts) {
    if (searches.passes({.processors = count})) tried.push_back(count);
  }
  std::ranges::sort(tried);
  return fmt::format("the program asks for the number of processors, and was tried with {}",
                     fmt::join(tried, ", "));
}

std::string tryAddresses(OtherSearches& searches) {
  searches.beginInput();
  const bool hasTriedLatest = searches.passes({.reusesAtOnce = true});
  const bool hasTriedOldest = searches.passes({.seed = 1, .reusesAtOnce = true});
  return fmt::format(
      "the program compares or hashes freed addresses, and was tried with an allocator that gives "
      "fresh ones{}{}",
      hasTriedLatest ? ", one that gives the latest freed" : "",
      hasTriedOldest ? ", one that gives the oldest freed" : "");
}

void remarkOnInputs(report::Result& result) {
  const InputSettings& inputs = machine.settings.inputs;
  std::string needed;
  if (inputs.seed != 0) needed = "other random numbers than the first that were tried";
  if (inputs.processors != InputSettings{}.processors)
    needed = "a machine with " + report::counted(inputs.processors, "processor") +
             (inputs.processors % 2 != 0 ? ", and one more that is offline" : "");
  if (inputs.reusesAtOnce)
    needed =
        "an allocator that hands a freed block out again at once, and lays threads out otherwise";
  if (!needed.empty()) result.findings.front().notes.push_back("this happens with " + needed);
}

}  // namespace

void tryOtherInputs(report::Result& result, const std::function<void()>& leave) {
  if (isBug(result.verdict)) return remarkOnInputs(result);
  const Settings& settings = machine.settings;
  OtherSearches searches(result, leave);
  const double start = workers::now();
  if (isAskedFor(Input::RandomBytes) || isAskedFor(Input::Rand))
    result.assumptions.push_back({.text = tryRandomBytes(searches), .id = "random-bytes"});
  if (isAskedFor(Input::Processors))
    result.assumptions.push_back({.text = tryProcessorCounts(searches), .id = "processor-counts"});
  if (isAskedFor(Input::Addresses))
    result.assumptions.push_back({.text = tryAddresses(searches), .id = "addresses"});
  // The order of unrelated addresses is no input that the verdict names, but this is a cheap look.
  if (isAskedFor(Input::AddressOrder) && !isAskedFor(Input::Addresses) && settings.reuseAddresses)
    tryAddresses(searches);
  result.exploreSeconds += workers::now() - start;
}

}  // namespace heddle::runtime
