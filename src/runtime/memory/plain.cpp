#include "runtime/memory/plain.hpp"

#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/granules.hpp"

namespace heddle::runtime {
namespace {

using What = LogEntry::What;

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
  if (machine.tracing && (cellOf(access.address).flags & Cell::kConstant) == 0)
    traceAccess(access.address, size, writes);
  return access;
}

// A read of constants, or in start-up, leaves no record. Returns how many leading bytes of such a
// one are live and have values.
std::uint64_t plainlyReadable(Address address, std::uint64_t size) {
  if (size < kManyCells * kGranule) return 0;
  const std::uint8_t flags = machine.concurrent ? Cell::kConstant : 0;
  const auto tested = static_cast<std::uint8_t>(flags | Cell::kTimed);
  const std::uint64_t cells =
      countCellsLike(address, size / kGranule, {0, 0xff, 0xff, tested}, {0, 0xff, 0, flags});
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

void copyPlainly(void* to, const void* from, std::uint64_t size) {
  if (size == 0) return;
  const std::uint32_t times = machine.holdsTimes ? machine.observers.takesTimes(from, size) : 0;
  readBytes(from, size);
  if (!isChecked(addressOf(to))) {
    writeUnchecked(to, size);
    if (times != 0) machine.observers.putsTimes(to, size, times);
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
  if (times != 0) machine.observers.putsTimes(to, size, times);
  if (machine.tracing) traceValue(access.address, size);
}

void fillPlainly(void* to, std::uint8_t byte, std::uint64_t size) {
  const std::uint64_t pattern = byte * 0x0101'0101'0101'0101ULL;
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
