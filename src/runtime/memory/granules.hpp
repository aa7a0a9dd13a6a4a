// Checks and makes the part of a plain access that lies in one granule of shadow memory. Every load
// and store of the program comes through here, so it is all inline.
#pragma once

#include <cstring>
#include "runtime/memory/footprint.hpp"
#include "runtime/memory/races.hpp"

namespace heddle::runtime {

inline std::uint64_t bytesAt(const void* address, std::uint64_t size) {
  std::uint64_t value = 0;
  std::memcpy(&value, address, size);
  return value;
}

// Returns the part's undefined mask.
[[gnu::always_inline]] inline std::uint64_t readPart(const Access& access, Address part,
                                                     std::uint64_t size) {
  Cell& cell = cellOf(part);
  const std::uint8_t mask = maskOf(part, size);
  if ((mask & ~cell.live) != 0) [[unlikely]]
    reportBadAddress(access, part, mask);
  if (machine.concurrent && (cell.flags & Cell::kConstant) == 0) {
    machine.self->touchedMemory = true;
    addToFootprint(part, size, false);
    recordRead(access, part, cell, mask);
  }
  if ((cell.flags & Cell::kTimed) != 0) [[unlikely]]
    machine.observers.timeRead(part, size);
  return (cell.undefined & mask) >> (part % kGranule);
}

[[gnu::always_inline]] inline Cell& checkWrite(const Access& access, Address part,
                                               std::uint8_t mask) {
  Cell& cell = cellOf(part);
  if ((mask & ~cell.live) != 0) [[unlikely]]
    reportBadAddress(access, part, mask);
  if (machine.concurrent) {
    machine.self->touchedMemory = true;
    addToFootprint(part, std::popcount(mask), true);
    recordWrite(access, part, cell, mask);
  }
  if ((cell.flags & Cell::kTimed) != 0) [[unlikely]]
    machine.observers.timeOverwritten(part, std::popcount(mask));
  return cell;
}

[[gnu::always_inline]] inline void writePart(const Access& access, Address part, std::uint64_t size,
                                             std::uint64_t value, std::uint64_t undefined) {
  const std::uint8_t mask = maskOf(part, size);
  Cell& cell = checkWrite(access, part, mask);
  const std::uint64_t old = bytesAt(pointerTo(part), size);
  const auto nowUndefined = static_cast<std::uint8_t>(undefined << (part % kGranule) & mask);
  if ((cell.undefined & mask) != nowUndefined) {
    addToLog(LogEntry::What::Initialise, part);
    cell.undefined = (cell.undefined & ~mask) | nowUndefined;
  } else if (old != value) {
    addToLog(LogEntry::What::Overwrite, part, size, value - old);
  }
  std::memcpy(pointerTo(part), &value, size);
}

}  // namespace heddle::runtime
