// The fixed address map. No address that a program can see depends on ASLR or on the schedule.
#pragma once

#include <cstdint>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// Checked memory is a row of equal slots: the executable first, then an arena for each thread.
constexpr Address kCheckedBase = abi::kImageBase;
constexpr std::uint64_t kSlotSize = std::uint64_t{1} << 32;
constexpr std::uint32_t kImageSlots = 16;
constexpr std::uint32_t kSlots = 4096;
constexpr std::uint64_t kCheckedSize = kSlots * kSlotSize;

// The first half of an arena is its heap and the second holds its locals.
constexpr std::uint64_t kHalfArena = kSlotSize / 2;
constexpr std::uint64_t kHeapLimit = std::uint64_t{1} << 30;
constexpr std::uint64_t kLocalsLimit = std::uint64_t{1} << 28;

// The odd half page keeps data and its shadow out of each other's cache sets.
constexpr std::uint64_t kShadowOffset = kCheckedSize + 2048;

// Machine stacks hold no variables, so they are not checked.
constexpr Address kStacksBase = kCheckedBase + 2 * kCheckedSize + kSlotSize;
constexpr std::uint64_t kStackSlotSize = std::uint64_t{2} << 30;
constexpr std::uint64_t kStackSize = std::uint64_t{1} << 30;  // at most; see stacks.hpp
// This much is mapped before each event, since a fault in the middle of changing the graph would
// leave nothing to report.
constexpr std::uint64_t kStackReserve = 64 << 10;

// For the state of library models.
constexpr Address kRunHeapBase = kStacksBase + 2 * kSlots * kStackSlotSize;
constexpr std::uint64_t kRunHeapSize = std::uint64_t{1} << 30;

// libstdc++'s translated code lies just below the executable, so that 32-bit displacements reach
// from either to the other. See shims/translation.
constexpr std::uint64_t kCodeCacheSize = std::uint64_t{64} << 20;
constexpr Address kCodeCacheBase = kCheckedBase - 2 * kCodeCacheSize;

constexpr bool isTranslated(Address code) { return code - kCodeCacheBase < kCodeCacheSize; }

constexpr std::uint32_t kMaxThreads = 1024;

struct Range {
  Address begin;
  Address end;

  [[nodiscard]] bool contains(Address address) const { return address - begin < end - begin; }
};

constexpr bool isChecked(Address address) { return address - kCheckedBase < kCheckedSize; }
constexpr bool isInImage(Address address) { return address - kCheckedBase < kSlotSize; }
constexpr bool isInLocals(Address address) {
  return isChecked(address) && (address & kHalfArena) != 0;
}
constexpr std::uint32_t slotOf(Address address) {
  return static_cast<std::uint32_t>((address - kCheckedBase) / kSlotSize);
}
constexpr Address slotBase(std::uint32_t slot) { return kCheckedBase + slot * kSlotSize; }
// Likewise spreads the threads' hottest lines over the cache.
constexpr std::uint64_t colourOf(std::uint32_t slot) { return slot * 448 % 4096; }

constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) & ~(unit - 1);
}

inline Address addressOf(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}
template <typename T = void>
T* pointerTo(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

// Reserves zeroed memory at exactly this place, or ends the process with an error.
void mapFixed(Address begin, std::uint64_t size);

}  // namespace heddle::runtime
