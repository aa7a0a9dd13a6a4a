// Checks accesses against a cell's records, and reports what is wrong with them.
#pragma once

#include "runtime/memory/shadow.hpp"

namespace heddle::runtime {

// The whole of an access that is being checked a granule at a time.
struct Access {
  Address address = 0;
  std::uint64_t size = 0;
  bool writes = false;
  bool atomic = false;
  bool frees = false;
  bool declared = false;  // an atomic access that stands for a plain one
};

// The access reaches bytes of the granule at `part` that are not live.
[[noreturn, gnu::cold]] void reportBadAddress(const Access& access, Address part,
                                              std::uint8_t mask);
// Returns if an observer excuses the race.
[[gnu::cold]] void reportRace(const Access& access, Address part, std::uint8_t mask,
                              const Record& earlier);
[[noreturn, gnu::cold]] void reportUninitialised(const Access& access);

// Checks a plain access against the events of an atomic location. A write ends its object.
void checkAgainstAtomics(const Access& access, LocationId location);

// Where the block at `begin` was freed, if the trace knows.
[[nodiscard]] std::optional<Point> findFree(Address begin);

inline void recordRead(const Access& access, Address part, Cell& cell, std::uint8_t mask) {
  Record* own = nullptr;
  for (std::uint32_t index = cell.head; index != 0;) {
    Record& record = shadow[index];
    index = record.next;
    if (record.what == Record::What::Read) {
      // An earlier read of the same thread races with nothing that this one does not.
      if (record.thread == machine.id &&
          ((record.mask & ~mask) == 0 || record.detail == machine.step)) {
        own = &record;
      }
    } else if ((record.mask & mask) == 0) {
      continue;
    } else if (record.what == Record::What::Atomic) {
      checkAgainstAtomics(access, LocationId{record.detail});
    } else if (!machine.isOrdered(record.thread, record.detail)) {
      reportRace(access, part, mask, record);
    }
  }
  if (own != nullptr) {
    own->mask |= mask;
    own->detail = machine.step;
  } else {
    shadow->add(cell, {0, machine.step, machine.id, mask, Record::What::Read});
  }
}

// Everything that happened to these bytes must be ordered before the access, and is then forgotten.
inline void supersede(const Access& access, Address part, Cell& cell, std::uint8_t mask) {
  for (std::uint32_t* link = &cell.head; *link != 0;) {
    Record& record = shadow[*link];
    if ((record.mask & mask) != 0) {
      if (record.what == Record::What::Atomic) {
        checkAgainstAtomics(access, LocationId{record.detail});
      } else if (!machine.isOrdered(record.thread, record.detail)) {
        reportRace(access, part, mask, record);
      }
      record.mask &= ~mask;
    }
    if (record.mask == 0) {
      shadow->remove(*link);
    } else {
      link = &record.next;
    }
  }
}

inline void recordWrite(const Access& access, Address part, Cell& cell, std::uint8_t mask) {
  supersede(access, part, cell, mask);
  if (cell.head != 0) {
    Record& first = shadow[cell.head];
    if (first.what == Record::What::Write && first.thread == machine.id &&
        first.detail == machine.step) {
      first.mask |= mask;
      return;
    }
  }
  shadow->add(cell, {0, machine.step, machine.id, mask, Record::What::Write});
}

}  // namespace heddle::runtime
