#include "modes/loom/branches.hpp"

#include <algorithm>

#include "modes/loom/model.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/core/state.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/atomics.hpp"

namespace heddle::runtime::loom {
namespace {

constexpr std::uint32_t kLikeRounds = 2;

struct Yields {
  std::uint64_t count = 0;
  std::uint64_t latestSite = 0;
  // Of the latest yield at a fair site.
  std::uint64_t site = 0;
  Step previousRound = 0;
  Step round = 0;
  std::uint32_t likeRounds = 0;
  bool hasStopped = false;
};
const PerThread<Yields> yields;

const Refinement<std::vector<std::uint64_t>> fairSites(
    "loom-fair-yields");  // hashes of call stacks

const Event& ownEvent(Step step) { return machine.graph().at(machine.id, step); }

bool isNews(const Event& read, const Yields& own) {
  if (read.source == kInitial || machine.graph()[read.source].thread == machine.id) return false;
  for (Step step = own.previousRound; step < own.round; step++) {
    if (ownEvent(step).source == read.source) return false;
  }
  return true;
}

[[noreturn]] void stopAtYield(Yields& own, Step lastRound) {
  noteAssumptionAt(
      {"loom-yield", "as under loom, a loop that yields here soon sees what it waits for"},
      own.latestSite);
  own.hasStopped = true;
  stopSpinning(machine.step, lastRound);
}

bool isFair(std::uint64_t site) { return std::ranges::count(*fairSites, site) != 0; }

void yieldFairly(Yields& own) {
  if (std::exchange(own.site, own.latestSite) != own.latestSite) {
    own.previousRound = own.round = machine.step;
    own.likeRounds = 0;
    return;
  }
  bool reads = false;
  bool hasNews = false;
  for (Step step = own.round; step < machine.step; step++) {
    const Event& event = ownEvent(step);
    reads = reads || event.reads();
    hasNews = hasNews || (event.reads() && isNews(event, own));
  }
  if (!reads) return;  // a pause within one round
  own.likeRounds = hasNews ? 0 : own.likeRounds + 1;
  if (own.likeRounds >= kLikeRounds) stopAtYield(own, own.round);
  own.previousRound = std::exchange(own.round, machine.step);
}

// Never more than loom counts for the same operations.
bool isBranch(const Event& event) {
  const Operation operation = operationOf(event.action);
  return event.accesses() &&
         (operation == Operation::Atomic || operation == Operation::Lock ||
          operation == Operation::ReadLock || operation == Operation::ConditionWait ||
          operation == Operation::Park);
}

void noteYield() {
  const Model* model = currentModel();
  if (model == nullptr) return;
  Yields& own = *yields;
  own.count++;
  own.latestSite = hashOfCallStack();
  if (isFair(own.latestSite)) return yieldFairly(own);
  if (own.count + machine.step <= model->bounds.branches) return;
  fairSites->push_back(own.latestSite);
  restartSearch();
}

}  // namespace

bool learnFromYields() {
  const std::size_t known = fairSites->size();
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    const Yields& own = yields.of(thread->id);
    if (own.count > kLikeRounds && !isFair(own.latestSite)) fairSites->push_back(own.latestSite);
  }
  return fairSites->size() > known;
}

bool hasTooManyBranches() {
  std::uint64_t count = 0;
  for (const auto& thread : machine.threads) {
    if (machine.exists(*thread)) count += yields.of(thread->id).count;
  }
  const Stack<Event>& events = machine.graph().events();
  const std::uint64_t bound = currentModel()->bounds.branches;
  if (count + events.size() <= bound) return false;
  return count + static_cast<std::uint64_t>(std::ranges::count_if(events, isBranch)) > bound;
}

bool hasStoppedAtYield() {
  return std::ranges::any_of(machine.threads, [](const auto& thread) {
    return machine.exists(*thread) && yields.of(thread->id).hasStopped;
  });
}

void attachYields(Observers& observers) {
  observers.threadYields.attach(noteYield);
  observers.countsRounds.attach([] { return currentModel() != nullptr && yields->count != 0; });
}

}  // namespace heddle::runtime::loom
