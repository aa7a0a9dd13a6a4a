#include "runtime/loops/iteration.hpp"

#include <algorithm>

#include "runtime/core/actions.hpp"
#include "runtime/core/state.hpp"
#include "runtime/loops/try_locks.hpp"
#include "runtime/memory/shadow.hpp"

namespace heddle::runtime {
namespace {

using What = LogEntry::What;

// How many more times the iteration has taken a lock than given it up.
struct Balance {
  LocationId lock;
  int held;
};
const CheckState<Stack<Balance>> balances;

int addToBalance(LocationId lock, int change) {
  for (Balance& balance : *balances) {
    if (balance.lock == lock) return balance.held += change;
  }
  balances->push({lock, change});
  return change;
}

bool writeIsChange(const Event& write, Iteration& iteration) {
  const LocationId location = write.action.location;
  switch (operationOf(write.action)) {
    case Operation::Atomic:
    case Operation::Declared:
    case Operation::Unpark:
      return !write.reads() || write.value != machine.graph().valueRead(write);
    case Operation::Lock:
    case Operation::ReadLock:
    case Operation::SemaphoreWait:
      addToBalance(location, 1);
      return false;
    case Operation::Unlock:
    case Operation::ReadUnlock:
      if (addToBalance(location, -1) >= 0) return false;
      if (iteration.gap != kNoLocation && iteration.gap != location) return true;
      iteration.gap = location;
      return false;
    case Operation::SemaphorePost:
      return addToBalance(location, -1) < 0;
    // A queue is as it was unless somebody slept or was woken, and those are changes.
    case Operation::ConditionWait:
    case Operation::ConditionLeave:
    case Operation::ConditionSignal:
    case Operation::ConditionBroadcast:
    case Operation::FutexWait:
    case Operation::FutexWake:
    case Operation::Internal:
      return false;
    default:
      return true;
  }
}

// Whether another thread may go on from this write to read plain memory. A relaxed write may, with
// a fence before it.
bool mayPublish(const Event& write) {
  switch (operationOf(write.action)) {
    case Operation::Lock:
    case Operation::ReadLock:
    case Operation::SemaphoreWait:
    case Operation::ConditionWait:
    case Operation::ConditionLeave:
    case Operation::FutexWait:
    case Operation::Internal:
      return false;
    default:
      return true;
  }
}

bool eventsChange(Step from, Iteration& iteration) {
  balances->clear();
  for (Step step = from; step < machine.step; step++) {
    const Event& event = machine.graph().at(machine.id, step);
    const Kind kind = event.action.kind;
    if (kind == Kind::Spawn || kind == Kind::Join) return true;
    if (event.reads() && operationOf(event.action) == Operation::Sleep) return true;
    if (event.writes && writeIsChange(event, iteration)) return true;
    iteration.writes = iteration.writes || event.writes;
    if (event.writes && !isProgramAccess(operationOf(event.action))) iteration.locks = true;
    if (event.writes && mayPublish(event)) iteration.releases++;
    if ((kind == Kind::Choice && !isOrdinaryOutcome(event)) || event.spurious)
      iteration.chooses = true;
    if (event.writes && hasFailedTry(event.action.location)) iteration.takesTriedLock = true;
  }
  return std::ranges::any_of(*balances, [](const Balance& balance) { return balance.held != 0; });
}

// All that the iteration added to one place.
struct Sum {
  Address address;
  std::uint64_t size;
  std::uint64_t difference;
};
const CheckState<Stack<Sum>> sums;

class LogJudge {
 public:
  LogJudge(Address loopFrame, Iteration& iteration)
      : loopFrame_(loopFrame), iteration_(iteration) {}

  void judge(std::uint32_t from) {
    const std::uint32_t end = currentMark().entries;
    sums->clear();
    iteration_.changes = end - from > kMaxJudgedEntries;
    for (std::uint32_t index = from; index != end && !iteration_.changes; index++) {
      iteration_.changes = isChange(self_.log[index % kLogSize]);
    }
    iteration_.changes = iteration_.changes || nesting_ != 0;
    for (const Sum& sum : *sums) {
      if (truncate(sum.difference, sum.size) == 0) continue;
      iteration_.changes = iteration_.changes || !isLocal(sum.address);
      iteration_.changesLocals = true;
      iteration_.changesMoreThanTimes = iteration_.changesMoreThanTimes || !isTime(sum);
    }
  }

 private:
  // A loop that changes more places than this is at work.
  static constexpr std::uint32_t kMaxSums = 32;

  [[nodiscard]] bool isLocal(Address address) const {
    return address - self_.locals.begin < kLocalsLimit;
  }
  [[nodiscard]] bool isNewBlock(Address address) const {
    return address >= firstBlock_ && address < self_.heap.top;
  }

  // Only the thread's own temporaries: whether others have freed a block depends on the schedule.
  [[nodiscard]] bool isGone(Address address) const {
    if (!isChecked(address)) return address < loopFrame_ && address > self_.stackTop - kStackSize;
    return (isLocal(address) || isNewBlock(address)) && cellOf(address).live == 0;
  }

  static bool grewByLeap(const Sum& sum, Nanoseconds unit) {
    const Value leap = truncate(kLeap / unit, sum.size);
    return sum.size >= 4 && truncate(sum.difference - leap, sum.size) < leap / 16;
  }

  // A count of seconds or of a fraction of them, or the second field of a timespec.
  static bool isTime(const Sum& sum) {
    for (Nanoseconds unit = 1; unit <= kSecond; unit *= 1000) {
      if (grewByLeap(sum, unit)) return true;
    }
    return std::ranges::any_of(*sums, [&](const Sum& seconds) {
      return seconds.address + 8 == sum.address && grewByLeap(seconds, kSecond);
    });
  }

  // A value that comes and goes looks the same at the one release of each iteration.
  bool addToSum(const LogEntry& entry) {
    if (iteration_.releases > 1) return false;
    for (Sum& sum : *sums) {
      if (sum.address != entry.address || sum.size != entry.size) continue;
      sum.difference += entry.difference;
      return true;
    }
    sums->push({entry.address, entry.size, entry.difference});
    return sums->size() <= kMaxSums;
  }

  bool isChange(const LogEntry& entry) {
    switch (entry.what) {
      case What::Change:
        return true;
      case What::Overwrite:
        return !isGone(entry.address) && !addToSum(entry);
      case What::Initialise:
        return !isGone(entry.address);
      case What::Allocate:
        firstBlock_ = std::min<Address>(firstBlock_, entry.address);
        return (cellOf(entry.address).flags & Cell::kFreed) == 0;
      case What::Free:
        return !isNewBlock(entry.address);
      case What::ClockRead:
        iteration_.readsClock = true;
        return false;
      case What::Nest:
        nesting_ += entry.address;
        return false;
      case What::Unnest:
        nesting_ -= entry.address;
        return false;
      case What::Read:
      case What::Write:
      case What::Unobservable:
        return false;
    }
    return true;
  }

  const Thread& self_ = *machine.self;
  Address loopFrame_;
  Iteration& iteration_;
  Address firstBlock_ = UINTPTR_MAX;
  Address nesting_ = 0;  // the sum of the mutexes, so that one cannot make up for another
};

}  // namespace

Iteration judgeIteration(Mark start, Address loopFrame) {
  Iteration iteration;
  iteration.changes = eventsChange(start.steps, iteration);
  if (!iteration.changes) LogJudge(loopFrame, iteration).judge(start.entries);
  if (iteration.changesLocals && !iteration.readsClock) iteration.changes = true;
  return iteration;
}

}  // namespace heddle::runtime
