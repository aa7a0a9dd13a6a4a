#include "workers/dispatcher.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "workers/clock.hpp"

namespace heddle::workers {
namespace {

constexpr std::size_t kMostWorksInLease = 256;
constexpr std::uint32_t kMostDeaths = 4;

}  // namespace

void Dispatcher::forget() {
  for (std::size_t worker = 0; worker < workers(); worker++) {
    interrupt(worker);
    assignments_[worker].batch.clear();
  }
}

void Dispatcher::hire() {
  assignments_.resize(pool_.hire());
  statistics_.workerSeconds.resize(workers());
}

void Dispatcher::workHere(Lease terms, const std::function<bool()>& isInterrupted) {
  const WorkQueue::Batch batch = queue_.take(kMostWorksInLease);
  terms.works = WorkQueue::worksOf(batch);
  Report report = own_.work(terms, isInterrupted);
  statistics_.leases++;
  statistics_.ownSeconds += report.processorSeconds;
  settle(batch, std::move(report));
}

void Dispatcher::workThere(const Lease& terms, double seconds) {
  deal(terms);
  steal();
  collect(seconds);
}

void Dispatcher::recall(double seconds) {
  for (std::size_t worker = 0; worker < workers(); worker++) interrupt(worker);
  const auto counts = [](const Assignment& assignment) { return !assignment.batch.empty(); };
  for (const double end = now() + seconds; std::ranges::any_of(assignments_, counts);) {
    const double left = end - now();
    if (left <= 0) return;
    collect(left);
  }
}

// Each takes a share of what is left, so the batches shrink as the work runs out.
void Dispatcher::deal(const Lease& terms) {
  for (std::size_t worker = 0; worker < workers() && queue_.available() > 0; worker++) {
    Assignment& assignment = assignments_[worker];
    if (assignment.isBusy) continue;
    const std::size_t share = std::min(kMostWorksInLease, 1 + queue_.available() / (2 * workers()));
    assignment = {.isBusy = true, .number = ++statistics_.leases, .batch = queue_.take(share)};
    Lease lease = terms;
    lease.works = WorkQueue::worksOf(assignment.batch);
    lease.notes = program_.notes();
    const std::string message = toBytes(lease);
    statistics_.bytes += message.size();
    pool_.send(worker, message);
  }
}

// The oldest lease is likely to be the largest. One remainder feeds many workers.
void Dispatcher::steal() {
  constexpr std::size_t kIdlePerVictim = 8;
  std::size_t idle = 0;
  std::size_t asked = 0;
  std::optional<std::size_t> victim;
  for (std::size_t worker = 0; worker < workers(); worker++) {
    const Assignment& assignment = assignments_[worker];
    if (!assignment.isBusy) {
      idle++;
    } else if (queue_.halt() && !WorkQueue::matters(assignment.batch)) {
      interrupt(worker);
    } else if (assignment.isRecalled) {
      asked++;
    } else if (!victim || assignment.number < assignments_[*victim].number) {
      victim = worker;
    }
  }
  if (!victim || idle <= asked * kIdlePerVictim) return;
  statistics_.steals++;
  interrupt(*victim);
}

void Dispatcher::interrupt(std::size_t worker) {
  Assignment& assignment = assignments_[worker];
  if (assignment.isBusy && !std::exchange(assignment.isRecalled, true)) pool_.send(worker, {});
}

void Dispatcher::collect(double seconds) {
  const std::optional<WorkerPool::Message> message = pool_.receive(seconds);
  if (!message) return;
  const WorkQueue::Batch batch = std::exchange(assignments_[message->worker], {}).batch;
  if (!message->bytes) {
    statistics_.deaths++;
    if (!batch.empty() && queue_.giveBack(batch) >= kMostDeaths) {
      trouble_ = fmt::format("{} workers died in one part of the search; memory may have run out",
                             kMostDeaths);
    }
    return;
  }
  auto report = fromBytes<Report>(*message->bytes);
  statistics_.bytes += message->bytes->size();
  statistics_.workerSeconds[message->worker] += report.processorSeconds;
  isOutOfMemory_ = isOutOfMemory_ || report.isOutOfMemory;
  if (batch.empty()) return;
  program_.addNotes(report.notes);
  settle(batch, std::move(report));
}

void Dispatcher::settle(const WorkQueue::Batch& batch, Report report) {
  statistics_.items += report.tallies.size();
  if (!queue_.settle(batch, std::move(report))) {
    trouble_ =
        "the program did not repeat a saved execution, so it depends on something that Heddle "
        "does not control";
  }
}

}  // namespace heddle::workers
