#include "runtime/memory/plain.hpp"

#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/declared.hpp"
#include "runtime/memory/footprint.hpp"
#include "runtime/memory/races.hpp"

namespace heddle::runtime {
namespace {

using What = LogEntry::What;

std::uint64_t bytesAt(const void* address, std::uint64_t size) {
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
  return cell;
}

[[gnu::always_inline]] inline void writePart(const Access& access, Address part, std::uint64_t size,
                                             std::uint64_t value, std::uint64_t undefined) {
  const std::uint8_t mask = maskOf(part, size);
  Cell& cell = checkWrite(access, part, mask);
  const std::uint64_t old = bytesAt(pointerTo(part), size);
  const auto nowUndefined = static_cast<std::uint8_t>(undefined << (part % kGranule) & mask);
  if ((cell.undefined & mask) != nowUndefined) {
    addToLog(What::Initialise, part);
    cell.undefined = (cell.undefined & ~mask) | nowUndefined;
  } else if (old != value) {
    addToLog(What::Overwrite, part, size, value - old);
  }
  std::memcpy(pointerTo(part), &value, size);
}

// Machine stacks hold the frames of libstdc++ and of the unwinder. Anything else is not ours to
// reset.
void writeUnchecked(void* address, std::uint64_t size) {
  if (size == 0) return;
  if (addressOf(address) - kStacksBase >= kSlots * kStackSlotSize && machine.concurrent) {
    auto* byte = static_cast<volatile char*>(address);
    *byte = *byte;  // a wild pointer is a crash
    unsupported("a write to a shared library's own memory, which Heddle cannot undo");
  }
  addToLog(What::Initialise, addressOf(address));
}

Access begin(const void* address, std::uint64_t size, bool writes) {
  const Access access{.address = addressOf(address), .size = size, .writes = writes};
  if (machine.tracing) traceAccess(access.address, size, writes);
  return access;
}

template <std::uint64_t kSize>
[[gnu::always_inline]] inline bool isSimple(const void* address) {
  return isChecked(addressOf(address)) && fitsGranule(addressOf(address), kSize) &&
         !machine.inspectsAccesses;
}

[[gnu::noinline]] abi::Loaded loadSlowly(const void* address, std::uint64_t size) {
  std::uint64_t value = 0;
  const std::uint64_t undefined = __heddle_load_bytes(address, &value, size);
  return {value, undefined};
}

[[gnu::noinline]] void storeSlowly(void* address, std::uint64_t size, std::uint64_t value,
                                   std::uint64_t undefined) {
  __heddle_store_bytes(address, &value, size, undefined);
}

template <std::uint64_t kSize>
[[gnu::always_inline]] inline abi::Loaded loadScalar(const void* address) {
  if (!isSimple<kSize>(address)) [[unlikely]]
    return loadSlowly(address, kSize);
  const std::uint64_t undefined =
      readPart({.address = addressOf(address), .size = kSize}, addressOf(address), kSize);
  return {bytesAt(address, kSize), undefined};
}

template <std::uint64_t kSize>
[[gnu::always_inline]] inline void storeScalar(void* address, std::uint64_t value,
                                               std::uint64_t undefined) {
  if (!isSimple<kSize>(address)) [[unlikely]]
    return storeSlowly(address, kSize, value, undefined);
  writePart({.address = addressOf(address), .size = kSize, .writes = true}, addressOf(address),
            kSize, static_cast<std::uint64_t>(truncate(value, kSize)), undefined);
}

// A read of constants, or in start-up, leaves no record. Returns how many leading bytes of such a
// one are live and have values.
std::uint64_t plainlyReadable(Address address, std::uint64_t size) {
  if (size < kManyCells * kGranule) return 0;
  const std::uint8_t flags = machine.concurrent ? Cell::kConstant : 0;
  const std::uint64_t cells =
      countCellsLike(address, size / kGranule, {0, 0xff, 0xff, flags}, {0, 0xff, 0, flags});
  return cells == 0 ? 0 : cells * kGranule - address % kGranule;
}

// For a source whose read has been checked already.
std::uint64_t undefinedAt(Address address, std::uint64_t size) {
  if (!isChecked(address)) return 0;
  std::uint64_t undefined = 0;
  forEachGranule(address, size, [&](Address part, std::uint64_t partSize) {
    undefined |= (cellOf(part).undefined & maskOf(part, partSize)) >> (part % kGranule)
                                                                          << (part - address);
  });
  return undefined;
}

}  // namespace

std::uint64_t readBytes(const void* address, std::uint64_t size) {
  if (!isChecked(addressOf(address))) return 0;
  const Access access = begin(address, size, false);
  std::uint64_t undefined = 0;
  const std::uint64_t done = plainlyReadable(access.address, size);
  forEachGranule(access.address + done, size - done, [&](Address part, std::uint64_t partSize) {
    const std::uint64_t mask = readPart(access, part, partSize);
    if (part - access.address < 64) undefined |= mask << (part - access.address);
  });
  if (machine.tracing) traceValue(access.address, size);
  return undefined;
}

void useBytes(const void* address, std::uint64_t size) {
  if (!isChecked(addressOf(address))) return;
  const Access access = begin(address, size, false);
  const std::uint64_t done = plainlyReadable(access.address, size);
  forEachGranule(access.address + done, size - done, [&](Address part, std::uint64_t partSize) {
    if (readPart(access, part, partSize) != 0) reportUninitialised(access);
  });
  if (machine.tracing) traceValue(access.address, size);
}

void willWrite(void* address, std::uint64_t size) {
  if (!isChecked(addressOf(address))) return writeUnchecked(address, size);
  const Access access = begin(address, size, true);
  forEachGranule(access.address, size, [&](Address part, std::uint64_t partSize) {
    const std::uint8_t mask = maskOf(part, partSize);
    checkWrite(access, part, mask).undefined &= ~mask;
  });
  if (size > 0) addToLog(What::Initialise, access.address);
}

void storeBytes(void* address, const void* buffer, std::uint64_t size, std::uint64_t undefined) {
  if (!isChecked(addressOf(address))) {
    writeUnchecked(address, size);
    std::memcpy(address, buffer, size);
    return;
  }
  const Access access = begin(address, size, true);
  forEachGranule(access.address, size, [&](Address part, std::uint64_t partSize) {
    const std::uint64_t offset = part - access.address;
    writePart(access, part, partSize, bytesAt(static_cast<const char*>(buffer) + offset, partSize),
              offset < 64 ? undefined >> offset : 0);
  });
  if (machine.tracing) traceValue(access.address, size);
}

void copyBytes(void* to, const void* from, std::uint64_t size) {
  if (size == 0) return;
  if (machine.inspectsAccesses && (isDeclared(from, false) || isDeclared(to, true)))
    return copyAsDeclared(to, from, size);
  readBytes(from, size);
  if (!isChecked(addressOf(to))) {
    writeUnchecked(to, size);
    std::memmove(to, from, size);
    return;
  }
  const Access access = begin(to, size, true);
  const Address source = addressOf(from);
  const auto copyPart = [&](Address part, std::uint64_t partSize) {
    const Address origin = source + (part - access.address);
    const void* bytes = pointerTo(origin);
    const std::uint64_t value =
        partSize == kGranule ? bytesAt(bytes, kGranule) : bytesAt(bytes, partSize);
    if (partSize == kGranule) {
      writePart(access, part, kGranule, value, undefinedAt(origin, kGranule));
    } else {
      writePart(access, part, partSize, value, undefinedAt(origin, partSize));
    }
  };
  forEachGranuleOfCopy(access.address, size, access.address - source < size, copyPart);
  if (machine.tracing) traceValue(access.address, size);
}

void fillBytes(void* to, std::uint8_t byte, std::uint64_t size) {
  const std::uint64_t pattern = byte * 0x0101'0101'0101'0101ULL;
  if (machine.inspectsAccesses && isDeclared(to, true)) {
    return forEachGranule(addressOf(to), size, [&](Address part, std::uint64_t partSize) {
      storeAsAtomic(pointerTo(part), &pattern, partSize);
    });
  }
  if (!isChecked(addressOf(to))) {
    writeUnchecked(to, size);
    if (size > 0) std::memset(to, byte, size);
    return;
  }
  const Access access = begin(to, size, true);
  forEachGranule(access.address, size, [&](Address part, std::uint64_t partSize) {
    writePart(access, part, partSize, static_cast<std::uint64_t>(truncate(pattern, partSize)), 0);
  });
  if (machine.tracing) traceValue(access.address, size);
}

std::uint64_t accessibleBytes(const void* address, std::uint64_t size) {
  const Address first = addressOf(address);
  if (!isChecked(first)) return size;
  std::uint64_t count = 0;
  if (first % kGranule == 0 && size >= kManyCells * kGranule) {
    count = kGranule * countCellsLike(first, size / kGranule, {0, 0xff}, {0, 0xff});
  } else if (first % kGranule == 0) {
    while (count < size && cellOf(first + count).live == 0xff) count += kGranule;
  }
  while (count < size) {
    const Address byte = first + count;
    const unsigned offset = byte % kGranule;
    const unsigned run = std::countr_one<std::uint8_t>(cellOf(byte).live >> offset);
    count += run;
    if (offset + run < kGranule) break;
  }
  return std::min(count, size);
}

std::uint64_t useString(const char* text, std::uint64_t limit) {
  // Arenas are mapped and their red zones hold zeros, so looking first is safe.
  const std::uint64_t length = strnlen(text, std::min<std::uint64_t>(limit, INT64_MAX));
  useBytes(text, length < limit ? length + 1 : limit);
  return length;
}

}  // namespace heddle::runtime

using namespace heddle;           // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

abi::Loaded __heddle_load1(const void* address) { return loadScalar<1>(address); }
abi::Loaded __heddle_load2(const void* address) { return loadScalar<2>(address); }
abi::Loaded __heddle_load4(const void* address) { return loadScalar<4>(address); }
abi::Loaded __heddle_load8(const void* address) { return loadScalar<8>(address); }

void __heddle_store1(void* address, std::uint64_t value, std::uint64_t undefined) {
  storeScalar<1>(address, value, undefined);
}
void __heddle_store2(void* address, std::uint64_t value, std::uint64_t undefined) {
  storeScalar<2>(address, value, undefined);
}
void __heddle_store4(void* address, std::uint64_t value, std::uint64_t undefined) {
  storeScalar<4>(address, value, undefined);
}
void __heddle_store8(void* address, std::uint64_t value, std::uint64_t undefined) {
  storeScalar<8>(address, value, undefined);
}

abi::Loaded __heddle_load_volatile(const void* address, std::uint64_t size) {
  if (!machine.settings.volatileIsAtomic) return loadSlowly(address, size);
  std::uint64_t value = 0;
  const std::uint64_t undefined = loadAsAtomic(address, &value, size);
  return {value, undefined};
}

void __heddle_store_volatile(void* address, std::uint64_t size, std::uint64_t value,
                             std::uint64_t undefined) {
  if (!machine.settings.volatileIsAtomic) return storeSlowly(address, size, value, undefined);
  storeAsAtomic(address, &value, size);
}

std::uint64_t __heddle_load_bytes(const void* address, void* buffer, std::uint64_t size) {
  if (machine.inspectsAccesses && isDeclared(address, false))
    return loadAsAtomic(address, buffer, size);
  const std::uint64_t undefined = readBytes(address, size);
  std::memcpy(buffer, address, size);
  return undefined;
}

void __heddle_store_bytes(void* address, const void* buffer, std::uint64_t size,
                          std::uint64_t undefined) {
  if (machine.inspectsAccesses && isDeclared(address, true))
    return storeAsAtomic(address, buffer, size);
  storeBytes(address, buffer, size, undefined);
}

void __heddle_copy(void* to, const void* from, std::uint64_t size) { copyBytes(to, from, size); }

void __heddle_fill(void* to, std::uint64_t byte, std::uint64_t size) {
  fillBytes(to, static_cast<std::uint8_t>(byte), size);
}

void __heddle_written(void* address, std::uint64_t size) { willWrite(address, size); }

void __heddle_used(const void* address, std::uint64_t size) { useBytes(address, size); }

void __heddle_uninitialised() { fail({.verdict = Verdict::Uninitialised, .point = here()}); }
