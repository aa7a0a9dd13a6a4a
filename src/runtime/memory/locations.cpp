#include "runtime/memory/locations.hpp"

#include <fmt/core.h>

#include <bit>
#include <cstring>
#include <unordered_map>

#include "runtime/core/actions.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"

namespace heddle::runtime {
namespace {

struct Hidden {
  Address key;
  LocationId location;
};

const CheckState<Stack<Hidden>> hidden;
// Where the words after the first few were last seen, perhaps in another run.
constexpr std::uint32_t kListedWords = 16;
const CheckState<std::unordered_map<Address, std::uint32_t>> placesOfWords;
const CheckState<std::uint32_t> firstFree;

// A replay takes its numbers from the graph. Once it is over, all of those are in use.
LocationId beginAtomicObject(Address address, std::uint8_t size, Value initial,
                             std::uint16_t undefined) {
  LocationId location = kNoLocation;
  if (const Event* recorded = machine.execution->recorded(machine.id)) {
    location = recorded->action.location;
  }
  if (location == kNoLocation) {
    while (*firstFree < atomicObjects->size() && atomicObjects[*firstFree].size != 0) ++*firstFree;
    location = LocationId{*firstFree};
    machine.execution->declare(location, initial);
  }
  while (atomicObjects->size() <= indexOf(location)) atomicObjects->push({});
  atomicObjectAt(location) = {.address = address, .undefined = undefined, .size = size};
  return location;
}

bool contains(Extent outer, Extent inner) {
  return outer.size > inner.size && inner.address >= outer.address &&
         inner.address + inner.size <= outer.address + outer.size;
}

[[noreturn]] void reportMixedSizes(const Access& access, LocationId location) {
  const Event& other = *findUnordered(location, true);
  if (access.declared && operationOf(other.action) == Operation::Declared &&
      *declaredPieceSize > 1) {
    *declaredPieceSize /= 2;
    restartSearch();
  }
  const Extent mine{access.address, static_cast<std::uint8_t>(access.size)};
  const Extent theirs{atomicObjectAt(location).address, atomicObjectAt(location).size};
  std::optional<Extent> whole;
  if (contains(theirs, mine) && !access.writes) whole = theirs;
  if (contains(mine, theirs) && machine.graph().location(location).writes.empty()) whole = mine;
  const auto isKnown = [&](Extent known) {
    return known.address == whole->address && known.size == whole->size;
  };
  if (whole && std::ranges::none_of(*partlyReadExtents, isKnown)) {
    partlyReadExtents->push_back(*whole);
    restartSearch();
  }
  unsupported(
      fmt::format("an atomic access of {} bytes that overlaps one of {} in another thread, "
                  "with nothing to order the two",
                  mine.size, theirs.size));
}

[[gnu::noinline]] void endOtherExtent(const Access& access, LocationId location) {
  if (findUnordered(location, true) != nullptr) reportMixedSizes(access, location);
  atomicObjectAt(location).ended = atomicObjectAt(location).isReadOtherwise = true;
}

[[gnu::always_inline]] inline void scanGranule(const Access& access, Address part,
                                               std::uint64_t size, Resolved& found) {
  const Cell& cell = cellOf(part);
  const std::uint8_t mask = maskOf(part, size);
  if ((mask & ~cell.live) != 0) [[unlikely]]
    reportBadAddress(access, part, mask);
  for (std::uint32_t index = cell.head; index != 0; index = shadow[index].next) {
    const Record& record = shadow[index];
    if ((record.mask & mask) == 0) continue;
    if (record.what == Record::What::Atomic) {
      const AtomicObject& object = atomicObjects[record.detail];
      if (object.address == access.address && object.size == access.size && !object.ended) {
        found.location = LocationId{record.detail};
      } else {
        endOtherExtent(access, LocationId{record.detail});
      }
    } else if (!machine.isOrdered(record.thread, record.detail)) {
      if (record.what == Record::What::Write) reportRace(access, part, mask, record);
      found.hasUnorderedRead = true;
    }
  }
}

LocationId beginAtomicObjectInMemory(const Access& access) {
  Value initial = 0;
  if (access.size == 4) {
    std::memcpy(&initial, pointerTo(access.address), 4);
  } else {
    std::memcpy(&initial, pointerTo(access.address), access.size);
  }
  std::uint32_t undefined = 0;
  forEachGranule(access.address, access.size, [&](Address part, std::uint64_t size) {
    undefined |= (cellOf(part).undefined & maskOf(part, size)) >> (part % kGranule)
                                                                      << (part - access.address);
  });
  const LocationId location =
      beginAtomicObject(access.address, static_cast<std::uint8_t>(access.size), initial,
                        static_cast<std::uint16_t>(undefined));
  forEachGranule(access.address, access.size, [&](Address part, std::uint64_t size) {
    shadow->add(cellOf(part),
                {0, indexOf(location), machine.id, maskOf(part, size), Record::What::Atomic});
  });
  return location;
}

}  // namespace

Resolved resolve(const Access& access) {
  Resolved found{kNoLocation, false};
  if (fitsGranule(access.address, access.size)) [[likely]] {
    scanGranule(access, access.address, access.size, found);
  } else {
    forEachGranule(access.address, access.size, [&](Address part, std::uint64_t size) {
      scanGranule(access, part, size, found);
    });
  }
  if (found.location == kNoLocation) found.location = beginAtomicObjectInMemory(access);
  return found;
}

void checkAgainstPlainReads(const Access& access) {
  forEachGranule(access.address, access.size, [&](Address part, std::uint64_t size) {
    const std::uint8_t mask = maskOf(part, size);
    for (std::uint32_t index = cellOf(part).head; index != 0; index = shadow[index].next) {
      const Record& record = shadow[index];
      if (record.what == Record::What::Read && (record.mask & mask) != 0 &&
          !machine.isOrdered(record.thread, record.detail)) {
        reportRace(access, part, mask, record);
      }
    }
  });
}

std::optional<Value> peekAtInitialValue(Address address, std::uint64_t size) {
  if (!machine.concurrent || !isChecked(address) || !fitsGranule(address, size))
    return std::nullopt;
  Resolved found{kNoLocation, false};
  scanGranule({.address = address, .size = size, .atomic = true}, address, size, found);
  if (found.location == kNoLocation) {
    Value initial = 0;
    std::memcpy(&initial, pointerTo(address), size);
    return initial;
  }
  const Graph& graph = machine.graph();
  for (const Stamp write : graph.location(found.location).writes) {
    if (views::holds(machine.clock, graph[write])) return std::nullopt;
  }
  return graph.location(found.location).initial;
}

LocationId resolveHidden(Address key) {
  const std::uint32_t listed = std::min(hidden->size(), kListedWords);
  for (std::uint32_t index = 0; index < listed; index++) {
    if (hidden[index].key == key) return hidden[index].location;
  }
  if (listed == kListedWords) {
    std::uint32_t& index = placesOfWords[key];
    if (index < hidden->size() && hidden[index].key == key) return hidden[index].location;
    index = hidden->size();
  }
  hidden->push({key, beginAtomicObject(key, 4, 0, 0)});
  return hidden->back().location;
}

std::optional<Extent> widerExtent(Address address, std::uint64_t size) {
  // A narrow store has given the part an atomic object of its own.
  for (std::uint32_t index = cellOf(address).head; index != 0; index = shadow[index].next) {
    if (shadow[index].what != Record::What::Atomic) continue;
    const AtomicObject& object = atomicObjects[shadow[index].detail];
    if (object.address == address && object.size == size && !object.ended) return std::nullopt;
  }
  Extent widest{address, static_cast<std::uint8_t>(size)};
  for (const Extent& extent : *partlyReadExtents) {
    if (contains(extent, widest)) widest = extent;
  }
  return widest.size > size ? std::optional(widest) : std::nullopt;
}

void saveLocations(SavedLocations& saved) {
  saved.atomicObjects.assign(*atomicObjects);
  saved.hiddenWords = hidden->size();
}

void restoreLocations(const SavedLocations& saved) {
  atomicObjects->assign(saved.atomicObjects);
  hidden->resize(saved.hiddenWords);
  *firstFree = 0;
}

}  // namespace heddle::runtime
