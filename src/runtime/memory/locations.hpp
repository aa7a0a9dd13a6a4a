// Maps addresses to the graph's locations, and checks atomic accesses against plain ones.
#pragma once

#include <optional>

#include "runtime/core/shared_state.hpp"
#include "runtime/memory/atomic_objects.hpp"
#include "runtime/memory/races.hpp"

namespace heddle::runtime {

struct Resolved {
  LocationId location;
  bool hasUnorderedRead;  // a plain one, which races with the access if that turns out to write
};

// Checks an atomic access of the running thread, which must be free to make it now.
[[nodiscard]] Resolved resolve(const Access& access);
void checkAgainstPlainReads(const Access& access);

// The value with which the word's atomic object began, unless a write to it happens before the
// present. It is what a load may return, but it makes no event, so the search tries no other.
[[nodiscard]] std::optional<Value> peekAtInitialValue(Address address, std::uint64_t size);

// A word that the runtime keeps for `key`, outside the program's memory. It starts at zero.
[[nodiscard]] LocationId resolveHidden(Address key);

// A wider atomic, of which loads have been seen to read just a part.
struct Extent {
  Address address;
  std::uint8_t size;
};
[[gnu::visibility("hidden")]] inline const Refinement<std::vector<Extent>> partlyReadExtents(
    "partly-read-extents");
[[nodiscard]] std::optional<Extent> widerExtent(Address address, std::uint64_t size);

// Declared accesses (declared.hpp) are cut into pieces of this size. It is halved whenever two of
// them overlap with different extents.
[[gnu::visibility("hidden")]] inline const Refinement<std::uint64_t> declaredPieceSize(
    "declared-piece-size", kGranule);

struct SavedLocations {
  Stack<AtomicObject> atomicObjects;
  std::uint32_t hiddenWords = 0;
};
void saveLocations(SavedLocations& saved);
void restoreLocations(const SavedLocations& saved);

}  // namespace heddle::runtime
