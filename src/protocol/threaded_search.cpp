#include "protocol/threaded_search.hpp"

#include <cmath>

#include "options/cores.hpp"
#include "protocol/engine.hpp"
#include "workers/clock.hpp"
#include "workers/dispatcher.hpp"
#include "workers/thread_pool.hpp"

namespace heddle::protocol {
namespace {

using End = Conclusion::End;
using Searches = std::vector<std::unique_ptr<Search>>;

constexpr unsigned kMostThreads = 1024;
constexpr double kSecondsBetweenChecks = 0.01;

Problem divergence() {
  return {FailureKind::divergence,
          "the processes did not repeat an execution, so they behave differently on replay, or the "
          "systems that were built differ"};
}

// Unlike workers::Coordinator, this makes no run to estimate or to sample, and does not look for
// the earliest halt: observers must see each execution once, and the first failure ends the search.
// The counts are read from the searches afterwards, so they include what a stop overshoots.
End dispatch(const Searches& searches, const Config& config, FailureList& failures) {
  const double deadline = config.timeout > 0 ? workers::now() + config.timeout : HUGE_VAL;
  const auto isLate = [&] { return workers::now() > deadline; };
  MemoryCap memory(config.max_memory_mib);
  std::deque<workers::Worker> workers;
  for (const auto& search : searches) workers.emplace_back(std::make_unique<Engine>(*search), 0);
  const auto pool = workers::makeThreadPool(
      workers.size(), [&](std::size_t index, workers::Link& link) { workers[index].serve(link); });
  workers::Knowledge nothingShared;
  workers::WorkQueue queue;
  workers::Dispatcher dispatcher(nothingShared, queue, workers.front(), *pool);

  queue.reset({{}}, {});
  if (workers.size() > 1) {
    // The branches of the first run give every thread something to start on.
    workers::Report first = workers.front().expand({});
    if (!queue.settle(queue.take(1), std::move(first))) failures.addTrouble(divergence());
    if (!queue.isEmpty() && !queue.halt()) dispatcher.hire();
  }
  for (const std::uint64_t bound = config.max_executions; !queue.isEmpty();) {
    if (!dispatcher.trouble().empty()) failures.addTrouble(divergence());
    if (queue.halt() || failures.hasTrouble()) return End::Halted;
    if (isLate()) return End::TimedOut;
    if (memory.isReached()) return End::OutOfMemory;
    if (bound != 0 && queue.done().executions >= bound) return End::Bounded;
    const workers::Lease terms{.seconds = HUGE_VAL,
                               .mostExecutions = bound == 0 ? 0 : bound - queue.done().executions};
    if (dispatcher.workers() == 0) {
      dispatcher.workHere(terms, [&] { return isLate() || memory.isReached(); });
    } else {
      dispatcher.workThere(terms, kSecondsBetweenChecks);
    }
  }
  return End::Finished;
}

}  // namespace

Conclusion exploreInThreads(const detail::Builder& build, const Config& config,
                            ObserverList& observers, std::uint32_t maxEvents) {
  if (!(config.timeout >= 0)) throw std::invalid_argument("the timeout must be 0 or more");
  unsigned threads = std::min(kMostThreads, config.threads != 0 ? config.threads : usableCores());
  if (config.max_executions != 0) threads = 1;

  FailureList failures;
  Searches searches;
  for (unsigned index = 0; index < threads; index++) {
    searches.push_back(std::make_unique<Search>(
        build(), Rules{config.faults, config.symmetry, maxEvents},
        Policy{config.priorities, config.stop_on_error, config.stop_on_deadlock}, observers));
    if (searches.back()->machine().processes() != searches.front()->machine().processes()) {
      throw std::invalid_argument("each thread must be built the same system");
    }
    failures.listenTo(*searches.back());
  }

  const End end = dispatch(searches, config, failures);
  for (const std::unique_ptr<Search>& search : searches) failures.settle(*search);
  return failures.conclude(end);
}

}  // namespace heddle::protocol
