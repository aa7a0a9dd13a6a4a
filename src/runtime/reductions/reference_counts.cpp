#include "runtime/reductions/reference_counts.hpp"

#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/memory/unshared.hpp"

namespace heddle::runtime {
namespace {

// Each costs a restart. With so many, all counts get events.
constexpr std::size_t kMaxContested = 16;
// Each access of the count walks past its unpaired increments.
constexpr std::uint64_t kMaxIncrements = 256;

const Refinement<std::vector<Address>> contested("contested-counts");

[[noreturn]] void contest(Address count) {
  contested->push_back(count);
  restartSearch();
}

bool makesEvents(Address count) {
  const SearchOptions& options = machine.settings.search;
  // Under the other models every update orders the accesses around it.
  if (!machine.concurrent || !options.reduce || options.model != MemoryModel::Rc11) return true;
  return !isChecked(count) || count % kGranule != 0 || isUnshared(count) ||
         contested->size() >= kMaxContested || std::ranges::count(*contested, count) != 0;
}

// Memory then has the count, and the next event begins a new atomic object with it.
void endEvents(Address count, std::uint8_t mask) {
  for (std::uint32_t index = cellOf(count).head; index != 0; index = shadow[index].next) {
    const Record& record = shadow[index];
    if (record.what != Record::What::Atomic || (record.mask & mask) == 0) continue;
    if (findUnordered(LocationId{record.detail}, true) != nullptr) contest(count);
    atomicObjectAt(LocationId{record.detail}).ended = true;
  }
}

// Takes the latest increment that happens before the present, which leaves the older ones to
// threads that know less. What the count has beyond its recorded increments is known to all.
bool pairWithIncrement(Cell& cell, std::uint64_t total) {
  for (std::uint32_t* link = &cell.head; *link != 0; link = &shadow[*link].next) {
    const Record& record = shadow[*link];
    if (record.what != Record::What::Increment) continue;
    if (machine.isOrdered(record.thread, record.detail)) {
      shadow->remove(*link);
      return true;
    }
    total--;
  }
  return total > 1;
}

std::uint64_t countIncrements(const Cell& cell) {
  std::uint64_t increments = 0;
  for (std::uint32_t index = cell.head; index != 0; index = shadow[index].next) {
    increments += shadow[index].what == Record::What::Increment ? 1 : 0;
  }
  return increments;
}

// Must precede any other atomic access of a cell that has Cell::kCounted.
void bringCountToRest(Address address, std::uint64_t size) {
  const std::uint8_t mask = maskOf(address, std::min(size, kGranule - address % kGranule));
  for (std::uint32_t index = cellOf(address).head; index != 0; index = shadow[index].next) {
    const Record& record = shadow[index];
    if (record.what == Record::What::Read && (record.mask & mask) != 0 &&
        !machine.isOrdered(record.thread, record.detail)) {
      contest(address / kGranule * kGranule);
    }
  }
  if (address % kGranule != 0) return;
  // This access may use them up. All later ones must be ordered after it, and so after them.
  for (std::uint32_t* link = &cellOf(address).head; *link != 0;) {
    if (shadow[*link].what == Record::What::Increment) {
      shadow->remove(*link);
    } else {
      link = &shadow[*link].next;
    }
  }
}

// The library only compares the result with 1 and with its limit.
std::uint64_t updateWithoutEvent(Address count, std::uint64_t size, bool increments) {
  Cell& cell = cellOf(count);
  endEvents(count, maskOf(count, size));
  // As a read, it races with a free or a plain write, and not with other updates.
  useBytes(pointerTo(count), size);
  shadow->touch(cell);
  cell.flags |= Cell::kCounted;
  std::uint64_t total = 0;
  std::memcpy(&total, pointerTo(count), size);

  const bool isLast = !increments && total == 1;
  if (total == 0 || (total > kMaxIncrements && countIncrements(cell) >= kMaxIncrements))
    contest(count);
  if (increments) {
    shadow->add(cell, {0, machine.step, machine.id, 0, Record::What::Increment});
  } else if (isLast) {
    bringCountToRest(count, size);
  } else if (!pairWithIncrement(cell, total)) {
    contest(count);
  }
  const std::uint64_t change = increments ? 1 : UINT64_MAX;
  total += change;
  std::memcpy(pointerTo(count), &total, size);
  addToLog(LogEntry::What::Overwrite, count, size, change);
  return isLast ? 1 : 2;
}

}  // namespace

void attachReferenceCounts(Observers& observers) {
  observers.countAccessed.attach(bringCountToRest);
}

}  // namespace heddle::runtime

std::uint64_t __heddle_count(void* address, std::uint32_t how, std::uint64_t operand) {
  using namespace heddle;           // NOLINT(google-build-using-namespace)
  using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)
  Action action = updateOf(abi::sizeOf(how), abi::updateOf(how), operand, abi::orderOf(how));
  if (!makesEvents(addressOf(address))) {
    return updateWithoutEvent(addressOf(address), action.size,
                              action.update == Update::Add && operand == 1);
  }
  action.site = addressOf(__builtin_return_address(0));
  action.blind = true;  // a reference that a waiting loop takes and drops is never the last
  return static_cast<std::uint64_t>(accessAtomic(addressOf(address), action).old);
}
