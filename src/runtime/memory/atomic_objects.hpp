// The atomic objects that the graph's locations stand for.
//
// An object begins at the first atomic access of some bytes, with what memory then holds as its
// initial value. It ends at a plain write or an access of another extent, so the same bytes may be
// several locations in turn.
#pragma once

#include "runtime/core/state.hpp"

namespace heddle::runtime {

struct AtomicObject {
  Address address = 0;
  Stamp applied = kInitial;  // the write that memory shows
  std::uint16_t undefined = 0;
  std::uint8_t size = 0;         // 0: the entry is free
  bool isReadOtherwise = false;  // by a plain access, or by one of another extent
  bool ended = false;
};

// By location. Snapshots save them.
[[gnu::visibility("hidden")]] inline const CheckState<Stack<AtomicObject>> atomicObjects;

inline AtomicObject& atomicObjectAt(LocationId location) {
  return atomicObjects[indexOf(location)];
}

// An event of the location that has happened, but not before the running thread's present.
[[nodiscard]] const Event* findUnordered(LocationId location, bool includingReads);

}  // namespace heddle::runtime
