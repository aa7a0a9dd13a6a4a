#include "workers/worker.hpp"

#include "workers/clock.hpp"

namespace heddle::workers {
namespace {

// Splitting sooner would cost more than the work that it shares.
constexpr double kSecondsBeforeInterruption = 0.002;
constexpr double kSecondsBetweenPolls = 0.0005;
constexpr double kLeastStretch = 8;  // times what it takes to begin

void count(RunEnd end, Tally& tally) {
  if (end == RunEnd::Complete) tally.executions++;
  if (end == RunEnd::Discarded) tally.blocked++;
}

}  // namespace

Worker::Worker(std::unique_ptr<Engine> engine, std::uint64_t seed)
    : engine_(std::move(engine)),
      program_(engine_->knowledge()),
      search_(engine_->search()),
      seed_(seed) {}

Report Worker::work(const Lease& lease, const std::function<bool()>& isInterrupted) {
  const double processorStart = processorTime();
  const double start = now();
  std::optional<double> end;
  double nextPoll = now() + kSecondsBeforeInterruption;
  bool isOver = false;
  const std::function<bool()> mustStop = [&] {
    const double time = now();
    // Where runs are long, the next lease must not spend all its time getting back here.
    if (!end) end = start + std::max(lease.seconds, kLeastStretch * (time - start));
    if (!isOver && time > nextPoll) {
      nextPoll = time + kSecondsBetweenPolls;
      isOver = time > *end || isInterrupted();
    }
    return isOver;
  };
  search_.pauseWhen(mustStop);

  Report report;
  std::uint64_t executions = 0;
  for (const Work& work : lease.works) {
    report.tallies.emplace_back();
    search_.boundExecutions(lease.mostExecutions == 0 ? 0 : lease.mostExecutions - executions);
    work.samples != 0 ? sample(work, mustStop, report) : explore(work.subtree, report);
    executions += report.tallies.back().executions;
    const bool isAtBound = lease.mostExecutions != 0 && executions >= lease.mostExecutions;
    if (report.halt || report.isMismatched || !report.rest.empty() || isAtBound || mustStop())
      break;
  }
  search_.pauseWhen(nullptr);
  search_.boundExecutions(0);
  report.processorSeconds = processorTime() - processorStart;
  return report;
}

Report Worker::expand(const Subtree& subtree) {
  Report report{.tallies = {{}}};
  if (!enter(subtree, report)) return report;
  if (subtree.openEvents == 0) {
    const RunEnd end = search_.visit();
    count(end, report.tallies.back());
    if (end == RunEnd::Halt) report.halt = describeHalt();
  }
  if (!report.halt) leave(report);
  return report;
}

void Worker::serve(Link& link, MemoryCap* memory) {
  const auto isOutOfMemory = [&] { return memory != nullptr && memory->isReached(); };
  while (const std::optional<std::string> message = link.receive()) {
    if (message->empty()) continue;
    const auto lease = fromBytes<Lease>(*message);
    program_.setRefinements(lease.refinements);
    program_.addNotes(lease.notes);
    Report report = work(lease, [&] { return link.hasMessage() || isOutOfMemory(); });
    report.isOutOfMemory = isOutOfMemory();
    report.notes = program_.notes();
    link.send(toBytes(report));
  }
}

Halt Worker::describeHalt(bool isSample) {
  return {{engine_->encodeHalted(isSample)}, program_.refinements(), program_.haltReason()};
}

bool Worker::enter(const Subtree& subtree, Report& report) {
  const Explorer::Entered entered = search_.enter(subtree);
  if (entered == Explorer::Entered::Halted) report.halt = describeHalt();
  report.isMismatched = entered == Explorer::Entered::Mismatched;
  return entered == Explorer::Entered::Ready;
}

void Worker::leave(Report& report) {
  for (Subtree& subtree : search_.leave(Explorer::kEventsInSeparateGraphs))
    report.rest.push_back({std::move(subtree)});
  report.tallies.back().pruned = search_.pruned();
}

void Worker::explore(const Subtree& subtree, Report& report) {
  if (!enter(subtree, report)) return;
  const SearchResult result = search_.run();
  report.tallies.back() = {result.executions, result.blocked, result.pruned};
  if (result.end == SearchResult::End::Halted) {
    report.halt = describeHalt();
  } else if (result.end != SearchResult::End::Exhausted) {
    leave(report);
  }
}

void Worker::sample(const Work& work, const std::function<bool()>& mustStop, Report& report) {
  Tally& tally = report.tallies.back();
  do {
    const RunEnd end = engine_->sample(seed_, work.firstSample + tally.samples);
    if (end == RunEnd::Halt) {
      report.halt = describeHalt(/*isSample=*/true);
      return;
    }
    count(end, tally);
  } while (++tally.samples < work.samples && !mustStop());

  // Ranges of growing size, so that workers stay near the lowest numbers.
  std::uint64_t done = tally.samples;
  for (std::uint64_t size = tally.samples; done < work.samples;) {
    size = std::min(size, work.samples - done);
    report.rest.push_back({.firstSample = work.firstSample + done, .samples = size});
    done += size;
    if (report.rest.size() % 4 == 0) size = report.rest.size() < 32 ? 2 * size : work.samples;
  }
}

}  // namespace heddle::workers
