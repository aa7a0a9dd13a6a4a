// Plain accesses to the program's memory, on behalf of instrumented code or of a library model.
// Each checks bounds, lifetime and races, and ends the run if it finds a fault.
#pragma once

#include <cstdint>
#include <type_traits>

#include "runtime/core/abi.hpp"

namespace heddle::runtime {

// Declares a read whose bytes decide something, so that they must be initialised.
void useBytes(const void* address, std::uint64_t size);
// Declares a read whose bytes may be uninitialised. Returns the undefined mask of the first 64.
std::uint64_t readBytes(const void* address, std::uint64_t size);
// Declares a write that the caller is about to make. It always counts as a change, so prefer
// storeBytes in anything that a waiting loop might call.
void willWrite(void* address, std::uint64_t size);

// These make the write themselves. `buffer` is the runtime's own memory.
void storeBytes(void* address, const void* buffer, std::uint64_t size, std::uint64_t undefined = 0);
// These two take no account of declared races. Models want those in accesses.hpp.
void copyPlainly(void* to, const void* from, std::uint64_t size);
void fillPlainly(void* to, std::uint8_t byte, std::uint64_t size);

// Declares the read of a string with its terminator, or of `limit` bytes. Returns its length.
std::uint64_t useString(const char* text, std::uint64_t limit = UINT64_MAX);

// How many of `size` bytes may be accessed, for callers that must look before they know how much
// they read. Declares nothing.
[[nodiscard]] std::uint64_t accessibleBytes(const void* address, std::uint64_t size);

template <typename T>
T load(const T* address) {
  useBytes(address, sizeof(T));
  return *address;
}

template <typename T>
void store(T* address, const std::type_identity_t<T>& value) {
  storeBytes(address, &value, sizeof(T));
}

}  // namespace heddle::runtime
