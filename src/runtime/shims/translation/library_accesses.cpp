#include "runtime/shims/translation/library_accesses.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "runtime/core/faults.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/memory/plain.hpp"

namespace heddle::runtime {
namespace {

// The size of each word that the library has accessed atomically in some run, and was given a plain
// access for. A replay finds these again, so they need not be passed on.
const CheckState<std::map<Address, std::uint8_t>> candidates;

const Refinement<std::vector<Extent>> atomicWords("library-atomics");

const Extent* atomicWordAt(Address address) {
  const auto found = std::ranges::find(*atomicWords, address, &Extent::address);
  return found != atomicWords->end() ? &*found : nullptr;
}

// The standard streams and the classic locale, which the language lets threads share.
bool isSharedByAll(Address address) {
  static const Range kObjects = linkedRange("shared");
  return kObjects.contains(address);
}

template <std::uint64_t kSize>
std::uint64_t valueAt(Address address) {
  std::uint64_t value = 0;
  std::memcpy(&value, pointerTo(address), kSize);
  return value;
}

// Here and below, the common sizes have paths of their own for speed.
Value valueAt(Address address, std::uint64_t size) {
  switch (size) {
    case 1:
      return valueAt<1>(address);
    case 4:
      return valueAt<4>(address);
    case 8:
      return valueAt<8>(address);
    default:
      Value value = 0;
      std::memcpy(&value, pointerTo(address), size);
      return value;
  }
}

Value loadPlainly(Address address, std::uint64_t size) {
  if (size == 1) return __heddle_load1(pointerTo(address)).value;
  if (size == 4) return __heddle_load4(pointerTo(address)).value;
  if (size == 8) return __heddle_load8(pointerTo(address)).value;
  Value value = 0;
  __heddle_load_bytes(pointerTo(address), &value, size);
  return value;
}

// One load may cover several words, such as both counts of a shared_ptr.
Value loadWithAtomics(Address address, std::uint64_t size) {
  Value value = 0;
  for (std::uint64_t offset = 0; offset < size;) {
    const Extent* word = atomicWordAt(address + offset);
    const bool isAtomic = word != nullptr && offset + word->size <= size;
    const std::uint64_t part = isAtomic ? word->size : 1;
    value |= (isAtomic ? accessAtomic(address + offset, loadOf(part, Order::Acquire)).old
                       : loadPlainly(address + offset, part))
             << 8 * offset;
    offset += part;
  }
  return value;
}

void storeWithoutRace(Address address, std::uint64_t size, Value value) {
  const auto difference = static_cast<std::uint64_t>(value - valueAt(address, size));
  if (difference == 0) return;
  addToLog(LogEntry::What::Overwrite, address, size, difference);
  std::memcpy(pointerTo(address), &value, size);
}

// The library changes a word on the heap by one only to count references. It keeps the old value of
// an increment only where it hands out numbers.
std::optional<Value> tryAsCount(Address address, const Action& action, bool keepsOldValue) {
  if (isInImage(address) || (action.update != Update::Add && action.update != Update::Subtract))
    return std::nullopt;
  const Value change = applyUpdate(action.update, 0, action.operand, action.size);
  const bool increments = change == 1 && !keepsOldValue;
  if (!increments && change != truncate(~Value{0}, action.size)) return std::nullopt;
  const std::uint32_t how =
      abi::describeAtomic(action.size, increments ? Order::Relaxed : Order::AcqRel,
                          increments ? Update::Add : Update::Subtract);
  return __heddle_count(pointerTo(address), how, 1);
}

// Starts the search again if these bytes, on which two accesses conflict, turn out to be atomic.
void learnFromConflict(Address begin, Address end) {
  for (auto word = candidates->lower_bound(begin - sizeof(Value));
       word != candidates->end() && word->first < end; ++word) {
    if (word->first + word->second <= begin || atomicWordAt(word->first) != nullptr) continue;
    atomicWords->push_back({word->first, word->second});
    restartSearch();
  }
}

}  // namespace

Value loadForLibrary(Address address, std::uint64_t size) {
  if (!isChecked(address) || (cellOf(address).flags & Cell::kConstant) != 0)
    return valueAt(address, size);
  const auto isCovered = [&](const Extent& word) { return word.address - address < size; };
  return std::ranges::any_of(*atomicWords, isCovered) ? loadWithAtomics(address, size)
                                                      : loadPlainly(address, size);
}

void storeForLibrary(Address address, std::uint64_t size, Value value) {
  // Input and output reset the width and fill in flags and cached characters, with no lock. Only a
  // change of a whole word, as by `rdbuf` or `imbue`, is more than that.
  if (isSharedByAll(address) && (size < sizeof(Address) || value == valueAt(address, size)))
    return storeWithoutRace(address, size, value);
  if (size == 8) return __heddle_store8(pointerTo(address), static_cast<std::uint64_t>(value), 0);
  __heddle_store_bytes(pointerTo(address), &value, size, 0);
}

Value accessAtomicForLibrary(Address address, const Action& action, bool keepsOldValue) {
  if (atomicWordAt(address) != nullptr) {
    if (const std::optional<Value> old = tryAsCount(address, action, keepsOldValue)) return *old;
    return accessAtomic(address, action).old;
  }
  if (machine.concurrent) candidates[address] = action.size;
  if (action.kind == Kind::Store) {
    storeForLibrary(address, action.size, action.operand);
    return 0;
  }
  // No race shows on the count of a classic facet, so it stays plain. It never reaches zero.
  const Value old = loadPlainly(address, action.size);
  if (action.writesOver(old)) {
    storeForLibrary(address, action.size,
                    applyUpdate(action.update, old, action.operand, action.size));
  }
  return old;
}

void attachLibraryAccesses(Observers& observers) {
  observers.conflictFound.attach(learnFromConflict);
}

}  // namespace heddle::runtime
