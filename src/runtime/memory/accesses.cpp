#include "runtime/memory/accesses.hpp"

#include "runtime/core/faults.hpp"
#include "runtime/memory/declared.hpp"
#include "runtime/memory/granules.hpp"

namespace heddle::runtime {

namespace {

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

// Word by word, as hardware would, in the direction that an overlap allows.
void copyAsDeclared(void* to, const void* from, std::uint64_t size) {
  const Address shared = addressOf(isDeclared(from, false) ? from : to);
  const auto copyPart = [&](Address part, std::uint64_t partSize) {
    const std::uint64_t offset = part - shared;
    std::uint64_t value = 0;
    const std::uint64_t undefined =
        __heddle_load_bytes(static_cast<const char*>(from) + offset, &value, partSize);
    __heddle_store_bytes(static_cast<char*>(to) + offset, &value, partSize, undefined);
  };
  forEachGranuleOfCopy(shared, size, addressOf(to) - addressOf(from) < size, copyPart);
}

}  // namespace

void copyBytes(void* to, const void* from, std::uint64_t size) {
  if (size != 0 && machine.inspectsAccesses && (isDeclared(from, false) || isDeclared(to, true)))
    return copyAsDeclared(to, from, size);
  copyPlainly(to, from, size);
}

void fillBytes(void* to, std::uint8_t byte, std::uint64_t size) {
  if (!machine.inspectsAccesses || !isDeclared(to, true)) return fillPlainly(to, byte, size);
  const std::uint64_t pattern = byte * 0x0101'0101'0101'0101ULL;
  forEachGranule(addressOf(to), size, [&](Address part, std::uint64_t partSize) {
    storeAsAtomic(pointerTo(part), &pattern, partSize);
  });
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
