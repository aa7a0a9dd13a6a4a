#include "runtime/loops/iteration.hpp"

#include <algorithm>

#include "runtime/core/state.hpp"
#include "runtime/memory/footprint.hpp"
#include "runtime/memory/locations.hpp"

namespace heddle::runtime {
namespace {

using What = LogEntry::What;

// A loop that changes more places than this is at work.
constexpr std::uint32_t kMaxPlaces = 32;

// How many more times the iteration has taken a lock than given it up.
struct Balance {
  LocationId lock;
  int held;
};

// All that it added to one place in plain memory.
struct Sum {
  Address address;
  std::uint64_t size;
  std::uint64_t difference;
};

// The same for an atomic.
struct AtomicSum {
  Value latest;  // that the thread read or wrote
  Value difference;
  LocationId location;
  bool isOverwritten;  // the first access was a store, so the value before it played no part
  bool isLookedAt;
};

const CheckState<Stack<Balance>> balances;
const CheckState<Stack<Sum>> sums;
const CheckState<Stack<AtomicSum>> atomicSums;

// Whether another thread may go on from this write to read plain memory. A relaxed write may, with
// a fence before it.
bool mayRelease(const Event& write) {
  switch (operationOf(write.action)) {
    case Operation::ConditionWait:
    case Operation::ConditionLeave:
    case Operation::FutexWait:
    case Operation::Internal:
      return false;
    default:
      return !takesLock(write.action);
  }
}

// Each `add` method returns false for a change that cannot be taken back.
class Judge {
 public:
  explicit Judge(Address loopFrame) : loopFrame_(loopFrame) {
    balances->clear();
    sums->clear();
    atomicSums->clear();
  }

  Iteration judge(Mark start) {
    if (!addEvents(start.steps) || !addEntries(start.entries))
      return {.changes = true, .isIrreversible = true};
    for (const Sum& sum : *sums) settle(sum);
    for (const AtomicSum& sum : *atomicSums) settle(sum);
    iteration_.hasTransients = releases_ > 1 && !sums->empty();
    return iteration_;
  }

 private:
  bool addEvents(Step from) {
    if (machine.step - from > kMaxJudgedEntries) return false;
    const Graph& graph = machine.graph();
    for (Step step = from; step < machine.step; step++) {
      const Event& event = graph.at(machine.id, step);
      const Kind kind = event.action.kind;
      if (kind == Kind::Spawn || kind == Kind::Join) return false;
      if (event.accesses() && !isOfValue(event) && !addLibraryAccess(event)) return false;
      iteration_.writes |= event.writes;
      iteration_.fences |= kind == Kind::Fence;
      iteration_.chooses |= (kind == Kind::Choice && !isOrdinaryOutcome(event)) || event.spurious;
      if (event.writes && mayRelease(event)) releases_++;
    }
    // Most iterations only read, and then every sum would be 0.
    for (Step step = from; iteration_.writes && step < machine.step; step++) {
      const Event& event = graph.at(machine.id, step);
      if (event.accesses() && isOfValue(event) && !addAtomic(event)) return false;
    }
    return std::ranges::all_of(*balances, [](const Balance& each) { return each.held == 0; });
  }

  bool addAtomic(const Event& access) {
    const LocationId location = access.action.location;
    AtomicSum* sum = std::ranges::find(*atomicSums, location, &AtomicSum::location);
    if (sum == atomicSums->end()) {
      if (atomicSums->size() == kMaxPlaces) return !access.writes;
      atomicSums->push({0, 0, location, !access.reads(), false});
      sum = &atomicSums->back();
    }
    if (access.reads()) {
      sum->latest = machine.graph().valueRead(access);
      sum->isLookedAt |= !access.action.blind;
    }
    if (access.writes) {
      iteration_.publishes |= !access.reads() || access.value != sum->latest;
      sum->difference += access.value - std::exchange(sum->latest, access.value);
    }
    return true;
  }

  static int addToBalance(LocationId lock, int change) {
    for (Balance& balance : *balances) {
      if (balance.lock == lock) return balance.held += change;
    }
    balances->push({lock, change});
    return change;
  }

  bool addLibraryAccess(const Event& access) {
    const Operation operation = operationOf(access.action);
    const LocationId location = access.action.location;
    if (!access.writes) return operation != Operation::Sleep;
    if (takesLock(access.action)) {
      iteration_.locks = true;
      addToBalance(location, 1);
      return true;
    }
    switch (operation) {
      case Operation::Unlock:
      case Operation::ReadUnlock:
        if (addToBalance(location, -1) >= 0) return true;
        if (iteration_.gap != kNoLocation && iteration_.gap != location) return false;
        iteration_.gap = location;
        return true;
      case Operation::SemaphorePost:
        return addToBalance(location, -1) >= 0;
      // A queue is as it was unless somebody slept or was woken, and those are changes.
      case Operation::ConditionWait:
      case Operation::ConditionLeave:
      case Operation::ConditionSignal:
      case Operation::ConditionBroadcast:
      case Operation::FutexWait:
      case Operation::FutexWake:
      case Operation::Internal:
        return true;
      default:
        return false;
    }
  }

  bool addEntries(std::uint32_t from) {
    const std::uint32_t end = currentMark().entries;
    if (end - from > kMaxJudgedEntries) return false;
    for (std::uint32_t index = from; index != end; index++) {
      if (!addEntry(self_.log[index % kLogSize])) return false;
    }
    return nesting_ == 0;
  }

  bool addEntry(const LogEntry& entry) {
    switch (entry.what) {
      case What::Change:
        return false;
      case What::Overwrite:
        return isGone(entry.address) || addToSum(entry);
      case What::Initialise:
        return isGone(entry.address);
      case What::Allocate:
        firstBlock_ = std::min<Address>(firstBlock_, entry.address);
        return (cellOf(entry.address).flags & Cell::kFreed) != 0;
      case What::Free:
        return isNewBlock(entry.address);
      case What::ClockRead:
        iteration_.readsClock = true;
        return true;
      case What::Sleep:
        iteration_.sleep += static_cast<Nanoseconds>(
            std::min<std::uint64_t>(entry.difference, INT64_MAX / kMaxJudgedEntries));
        return true;
      case What::Nest:
        nesting_ += entry.address;
        return true;
      case What::Unnest:
        nesting_ -= entry.address;
        return true;
      case What::Read:
      case What::Write:
      case What::Unobservable:
        return true;
    }
    return false;
  }

  static bool addToSum(const LogEntry& entry) {
    for (Sum& sum : *sums) {
      if (sum.address >= entry.address + entry.size || entry.address >= sum.address + sum.size)
        continue;
      if (sum.address != entry.address || sum.size != entry.size) return false;
      sum.difference += entry.difference;
      return true;
    }
    sums->push({entry.address, entry.size, entry.difference});
    return sums->size() <= kMaxPlaces;
  }

  void addEffect(Address address, std::uint64_t difference) {
    iteration_.effect += static_cast<std::uint32_t>((mix(0, address) | 1) * difference);
  }

  void settle(const Sum& sum) {
    if (truncate(sum.difference, sum.size) == 0) return;
    addEffect(sum.address, sum.difference);
    iteration_.changes = true;
  }

  // A thread that looks at a word and leaves it changed is making progress. One that only writes it
  // will do just the same again, and periods.hpp sees to whether that matters to others.
  void settle(const AtomicSum& sum) {
    const AtomicObject& object = atomicObjectAt(sum.location);
    const Address address = object.address;
    if (truncate(sum.difference, object.size) == 0 || sum.isOverwritten || isGone(address)) return;
    iteration_.drifts |= !sum.isLookedAt;
    iteration_.changes |= sum.isLookedAt;
    if (sum.isLookedAt) addEffect(address, static_cast<std::uint64_t>(sum.difference));
  }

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

  const Thread& self_ = *machine.self;
  Address loopFrame_;
  Iteration iteration_;
  int releases_ = 0;
  Address firstBlock_ = UINTPTR_MAX;
  Address nesting_ = 0;  // the sum of the mutexes, so that one cannot make up for another
};

}  // namespace

Iteration judgeIteration(Mark start, Address loopFrame) { return Judge(loopFrame).judge(start); }

}  // namespace heddle::runtime

void __heddle_forget(std::uint64_t mark) {
  using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)
  const std::uint32_t end = currentMark().entries;
  for (std::uint32_t index = std::bit_cast<Mark>(mark).entries; index != end; index++) {
    LogEntry& entry = machine.self->log[index % kLogSize];
    if (entry.what == What::Change || entry.what == What::Overwrite)
      entry.what = What::Unobservable;
  }
}
