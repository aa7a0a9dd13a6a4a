// Maps addresses to the graph's locations.
//
// A location is one life of an atomic object. It begins at the first atomic access, with what
// memory then holds as its initial value, and ends at a plain write or an access of another extent.
#pragma once

#include <optional>

#include "runtime/memory/races.hpp"

namespace heddle::runtime {

struct AtomicObject {
  Address address = 0;
  Stamp applied = kInitial;  // the write that memory shows
  std::uint16_t undefined = 0;
  std::uint8_t size = 0;  // 0: the entry is free
  bool ended = false;
};

[[gnu::visibility("hidden")]] inline Stack<AtomicObject> atomicObjects;
inline AtomicObject& atomicObjectAt(LocationId location) {
  return atomicObjects[indexOf(location)];
}

struct Resolved {
  LocationId location;
  bool hasUnorderedRead;  // a plain one, which races with the access if that turns out to write
};

// Checks an atomic access of the running thread, which must be free to make it now.
[[nodiscard]] Resolved resolve(const Access& access);
void checkAgainstPlainReads(const Access& access);

// The value with which the word's life began, unless a write to it happens before the present. It
// is what a load may return, but it makes no event, so the search tries no other.
[[nodiscard]] std::optional<Value> peekAtInitialValue(Address address, std::uint64_t size);

// A word that the runtime keeps for `key`, outside the program's memory. It starts at zero.
[[nodiscard]] LocationId resolveHidden(Address key);

// An event of the location that has happened, but not before the running thread's present.
[[nodiscard]] const Event* findUnordered(LocationId location, bool includingReads);

// A wider atomic, of which loads have been seen to read just a part.
struct Extent {
  Address address;
  std::uint8_t size;
};
[[gnu::visibility("hidden")]] inline std::vector<Extent> partlyReadExtents;
[[nodiscard]] std::optional<Extent> widerExtent(Address address, std::uint64_t size);

struct SavedLocations {
  Stack<AtomicObject> atomicObjects;
  std::uint32_t hiddenWords = 0;
};
void saveLocations(SavedLocations& saved);
void restoreLocations(const SavedLocations& saved);

}  // namespace heddle::runtime
