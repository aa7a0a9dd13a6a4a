#include "workers/coordinator.hpp"

#include <algorithm>
#include <cmath>
#include <csignal>

#include "options/cores.hpp"
#include "report/print.hpp"
#include "workers/clock.hpp"
#include "workers/forked_pool.hpp"
#include "workers/memory_share.hpp"
#include "workers/shards.hpp"

namespace heddle::workers {
namespace {

constexpr unsigned kMostForkedWorkers = 1024;
constexpr double kNever = HUGE_VAL;
constexpr double kSecondsToEstimate = 1.2;
constexpr double kSecondsToRecall = 2;
// A worker may go on growing until it answers. One that does not answer only loses its lease.
constexpr double kSecondsToRecallOutOfMemory = 0.2;
constexpr double kMostSecondsBetweenSaves = 30;
// Once a worker has halted, the work before it gets at least this long to halt too.
constexpr double kSecondsForEarlierHalts = 2;
// An estimate can be some way out, and to give up a search that would have ended loses a proof.
constexpr double kHopelessFactor = 10;

volatile std::sig_atomic_t isInterrupted = 0;

// Bounded and listed executions must be the first ones in order.
bool needsOneWorker(const Settings& settings) {
  return settings.search.maxExecutions != 0 || report::wantsGraphs(settings);
}

std::size_t mostWorkers(const Settings& settings) {
  if (needsOneWorker(settings)) return 1;
  return std::min(kMostForkedWorkers, settings.workers != 0 ? settings.workers : usableCores());
}

}  // namespace

Coordinator::Coordinator(std::unique_ptr<Engine> engine, const Settings& settings, WorkerPool* pool)
    : program_(engine->knowledge()),
      settings_(settings),
      own_(std::move(engine), settings.seed),
      forked_(makeForkedPool(mostWorkers(settings), settings.tokenPipe,
                             [this](Link& link) {
                               program_.afterFork();
                               own_.serve(link);
                             })),
      pool_(pool != nullptr && !needsOneWorker(settings) ? *pool : *forked_),
      dispatcher_(program_, queue_, own_, pool_),
      memory_(memoryCapOf(settings)) {}

void Coordinator::saveWith(std::function<void(const SearchState&)> save) {
  save_ = std::move(save);
  for (const int signal : {SIGINT, SIGTERM}) {
    if (std::signal(signal, [](int) { isInterrupted = 1; }) == SIG_IGN)
      std::signal(signal, SIG_IGN);
  }
}

void Coordinator::resumeFrom(SearchState state) {
  program_.setRefinements(state.refinements);
  program_.addNotes(state.notes);
  partition_ = state.partition;
  isWhole_ = state.isWhole;
  hasBegun_ = settings_.shards == 0 || partition_ != 0 || isWhole_;
  queue_.reset(std::move(state.left), state.done);
}

// A refinement changes how the search divides into shares, and the other shards may never learn it.
// So a shard that has already taken its share now checks the whole search.
void Coordinator::restart() {
  isWhole_ = isWhole_ || partition_ != 0;
  partition_ = 0;
  hasBegun_ = false;
}

SearchState Coordinator::state() const {
  return {queue_.left(), queue_.done(), refinements_, program_.notes(), partition_, isWhole_};
}

Outcome Coordinator::run(double timeout, bool maySample) {
  const double start = now();
  refinements_ = program_.refinements();
  session_ = {.start = start,
              .deadline = timeout > 0 ? start + timeout : kNever,
              .haltDeadline = kNever,
              .nextSave = save_ ? start : kNever,
              .nextForecast = kNever,
              .nextProgress = progress_.isWanted() ? start + 0.5 : kNever,
              .maySample = maySample && timeout > 0 && !save_ && settings_.samples == 0,
              .isSampling = settings_.samples != 0};
  if (session_.maySample) session_.nextForecast = start + timeout / 4;
  if (progress_.isWanted() && !session_.isSampling) {
    session_.nextForecast = std::min(session_.nextForecast, start + 1);
  }
  if (settings_.estimate) return estimateOnly();
  if (!hasBegun_) {
    if (std::optional<Outcome> outcome = begin()) return std::move(*outcome);
  }
  session_.before = queue_.done();

  for (;;) {
    if (const std::optional<Outcome::End> end = findEnd()) return conclude(*end);
    if (now() >= session_.nextSave) {
      save_(state());
      session_.nextSave = now() + std::clamp(now() - start, 0.1, kMostSecondsBetweenSaves);
    }
    if (now() >= session_.nextForecast && !queue_.halt()) {
      if (std::optional<Outcome> outcome = forecast()) return std::move(*outcome);
    }
    if (now() >= session_.nextProgress) showProgress();
    work();
  }
}

std::optional<Outcome> Coordinator::begin() {
  queue_.reset({{.samples = settings_.samples}}, {});
  if (settings_.shards != 0 && !isWhole_) {
    const auto mustStop = [&] { return isInterrupted != 0 || now() > session_.deadline; };
    Share share = takeShare(own_, settings_.shard, settings_.shards, mustStop);
    if (share.halt) return haltedHere(std::move(*share.halt), share.done);
    if (share.isCut && mustStop()) {
      return conclude(isInterrupted != 0 ? Outcome::End::Interrupted : Outcome::End::TimedOut);
    }
    isWhole_ = share.isCut;
    if (!isWhole_) queue_.reset(std::move(share.works), share.done);
    partition_ = share.partition;
  }
  hasBegun_ = true;
  return std::nullopt;
}

Outcome Coordinator::estimateOnly() {
  const double seconds = std::min(kSecondsToEstimate, session_.deadline - now());
  // A short stretch of the search itself gives its speed, which the estimator's runs would not.
  const Report stretch = own_.work({.works = {{}}, .seconds = seconds / 12},
                                   [&] { return now() > session_.start + seconds; });
  if (stretch.halt) return haltedHere(*stretch.halt, stretch.tallies.front());
  const std::array<Subtree, 1> whole{};
  EstimateResult result = estimateSize(own_.search(), whole, seconds, settings_.seed);
  if (result.hasHalted) {
    return haltedHere(own_.describeHalt(), stretch.tallies.front());
  }
  const Tally& tally = stretch.tallies.front();
  if (stretch.rest.empty() && result.estimate) {
    result.estimate->executions = static_cast<double>(tally.executions);
    result.estimate->blocked = static_cast<double>(tally.blocked);
    result.estimate->isExact = true;
  }
  return {.end = Outcome::End::Estimated,
          .tally = tally,
          .estimate = std::move(result.estimate),
          .runsPerSecond = static_cast<double>(tally.runs()) / stretch.processorSeconds};
}

std::optional<Outcome::End> Coordinator::findEnd() {
  using End = Outcome::End;
  if (queue_.isEmpty()) return End::Finished;
  if (queue_.halt() && session_.haltDeadline == kNever) {
    session_.haltDeadline = now() + std::max(kSecondsForEarlierHalts, now() - session_.start);
  }
  if (queue_.isHaltFirst() || now() > session_.haltDeadline) return End::Halted;
  if (memory_.isReached() || dispatcher_.isOutOfMemory()) return End::OutOfMemory;
  if (!dispatcher_.trouble().empty()) return End::Troubled;
  if (isInterrupted != 0) return End::Interrupted;
  const std::uint64_t bound = settings_.search.maxExecutions;
  if (bound != 0 && queue_.done().executions - session_.before.executions >= bound) {
    return End::Bounded;
  }
  return now() > session_.deadline ? std::optional(End::TimedOut) : std::nullopt;
}

Outcome Coordinator::conclude(Outcome::End end) {
  const bool isOutOfMemory = end == Outcome::End::OutOfMemory;
  if (!queue_.isHaltFirst())
    dispatcher_.recall(isOutOfMemory ? kSecondsToRecallOutOfMemory : kSecondsToRecall);
  dispatcher_.forget();
  progress_.clear();
  if (save_ && !queue_.isEmpty()) save_(state());
  Outcome outcome{.end = queue_.isEmpty() ? Outcome::End::Finished : end,
                  .tally = queue_.done(),
                  .estimate = std::move(session_.estimate),
                  .runsPerSecond = runsPerSecond(),
                  .trouble = isOutOfMemory ? memory_.describe() : dispatcher_.trouble(),
                  .isOutOfMemory = isOutOfMemory && !queue_.isEmpty()};
  if (queue_.halt()) {
    outcome.isOutOfMemory = memory_.isReached();
    outcome.end = Outcome::End::Halted;
    outcome.tally = queue_.doneAtHalt();
    outcome.halt = queue_.halt();
    if (dispatcher_.workers() == 0) outcome.haltedGraph = own_.haltedGraph();
  }
  return outcome;
}

Outcome Coordinator::haltedHere(Halt halt, const Tally& tally) {
  dispatcher_.forget();
  progress_.clear();
  return {.end = Outcome::End::Halted,
          .tally = tally,
          .halt = std::move(halt),
          .haltedGraph = own_.haltedGraph()};
}

void Coordinator::work() {
  const double spent = now() - session_.start;
  if (spent >= secondsAlone_ && (dispatcher_.workers() == 0 || pool_.mayGrow())) dispatcher_.hire();
  double due = std::min({session_.deadline, session_.haltDeadline, session_.nextSave,
                         session_.nextProgress, queue_.halt() ? kNever : session_.nextForecast});
  if (pool_.mayGrow()) due = std::min(due, now() + (spent < secondsAlone_ ? secondsAlone_ : 0.2));
  double seconds = std::max(due - now(), 0.0);

  if (dispatcher_.workers() == 0) {
    // A run that the memory cap ends loses its lease, so even a lone worker reports now and then.
    seconds = std::min(seconds, std::clamp(spent, 1.0, kMostSecondsBetweenSaves));
    const std::uint64_t bound = settings_.search.maxExecutions;
    const std::uint64_t made = queue_.done().executions - session_.before.executions;
    dispatcher_.workHere(
        {.seconds = seconds, .mostExecutions = bound == 0 ? 0 : bound - made},
        [&] { return isInterrupted != 0 || now() > session_.deadline || memory_.isReached(); });
  } else {
    // The coordinator must keep up with the reports, however many workers there are.
    const double slice = std::max(0.5, 0.01 * static_cast<double>(dispatcher_.workers()));
    dispatcher_.workThere({.refinements = refinements_, .seconds = slice}, std::min(seconds, 0.1));
  }
}

double Coordinator::runsPerSecond() const {
  return static_cast<double>(queue_.done().runs() - session_.before.runs()) /
         (now() - session_.start);
}

// Estimates the work that is left, and turns to sampling if it cannot be done in time. All the
// estimates together take about a fiftieth of the search's time.
std::optional<Outcome> Coordinator::forecast() {
  const double spent = now() - session_.start;
  session_.nextForecast = now() + std::min(spent, (session_.deadline - session_.start) / 4);
  const bool mayGiveUp = session_.maySample && spent >= (session_.deadline - session_.start) / 4;
  std::vector<Subtree> left;
  for (Work& work : queue_.left()) left.push_back(std::move(work.subtree));
  const double seconds = std::min({std::clamp(spent / 25, 0.05, 0.5), session_.deadline - now()});
  EstimateResult result = estimateSize(own_.search(), left, seconds, queue_.done().runs());
  if (result.hasHalted) return haltedHere(own_.describeHalt(), queue_.done());
  if (!result.estimate) return std::nullopt;

  const double runsLeft = result.estimate->runs();
  session_.estimate = {result.estimate->executions + static_cast<double>(queue_.done().executions),
                       result.estimate->blocked + static_cast<double>(queue_.done().blocked)};
  const double reachable = runsPerSecond() * (session_.deadline - now());
  if (mayGiveUp && queue_.done().runs() > 0 && runsLeft > kHopelessFactor * reachable) {
    dispatcher_.recall(kSecondsToRecall);
    if (queue_.halt() || queue_.isEmpty()) return std::nullopt;
    dispatcher_.forget();
    queue_.reset({{.samples = UINT64_MAX}}, queue_.done());
    session_.isSampling = true;
    session_.nextForecast = kNever;
  }
  return std::nullopt;
}

void Coordinator::showProgress() {
  session_.nextProgress = now() + 0.5;
  const Tally& done = queue_.done();
  if (done.runs() == session_.before.runs()) return;
  std::optional<ProgressLine::Forecast> forecast;
  if (session_.estimate && !session_.isSampling) {
    const double runsLeft = session_.estimate->runs() - static_cast<double>(done.runs());
    forecast = {std::max(session_.estimate->executions, static_cast<double>(done.executions)),
                std::max(runsLeft, 0.0) / runsPerSecond()};
  }
  const auto made = static_cast<double>(done.executions - session_.before.executions);
  progress_.show(done.executions, made / (now() - session_.start), forecast, session_.isSampling);
}

}  // namespace heddle::workers
