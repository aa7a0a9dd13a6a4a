// What the accesses of libstdc++'s machine code mean. Two things are lost in such code.
//
// It does not say which loads are atomic. So every access starts out plain, even a locked one,
// which is exact for as long as happens-before orders all accesses of the word. When a race shows
// on a word that the library has locked, the search starts again with that word atomic. A count
// that only one thread uses, such as an exception's, thus makes no events.
//
// Nor does it say which bytes matter: compilers copy padding and load ahead of a test. So a load
// may read uninitialised bytes, and a store initialises all of its own.
#pragma once

#include "runtime/core/evidence.hpp"
#include "runtime/core/observers.hpp"

namespace heddle::runtime {

// These take up to 16 bytes.
[[nodiscard]] Value loadForLibrary(Address address, std::uint64_t size);
void storeForLibrary(Address address, std::uint64_t size, Value value);
// Returns the old value.
Value accessAtomicForLibrary(Address address, const Action& action, bool keepsOldValue);

void attachLibraryAccesses(Observers& observers);

}  // namespace heddle::runtime
