// Hands out the address of a freed block, a dead local or a finished thread again.
//
// Addresses are fresh until address_watch.hpp has seen that a reuse could matter. It then names a
// *donor*, whose address may be given, and a *taker*, the fresh address that may be replaced. The
// taker's allocation becomes a choice. Its first branch is still the fresh address, so every use
// after free is still found. In each other branch it takes one donor from a hidden word that the
// donor's release sets, which orders the two as C11 has it.
//
// A search with InputSettings::reusesAtOnce makes no such choice, and has another allocator. There
// each thread gets a block that it has just freed, as it would from glibc's cache, `realloc` stays
// in place where it can, and later threads have lower addresses.
#pragma once

#include <vector>

#include "runtime/core/shared_state.hpp"
#include "runtime/memory/heap.hpp"

namespace heddle::runtime {

[[gnu::visibility("hidden")]] inline const Refinement<std::vector<Address>> takers(
    "address-takers");

[[nodiscard]] constexpr bool isIdentifier(Address address) { return address % kSlotSize == 0; }

// Whether an allocator could put one where the other was.
[[nodiscard]] bool fitsInPlaceOf(const Block& taker, const Block& donor);

[[nodiscard]] bool hasEndedBefore(const Thread& thread, Stamp event);

[[nodiscard]] bool isKnownPair(Address donor, Address taker);
// The search must then start again. A thread stands for its identifier.
void addPair(const Block& donor, const Block& taker);
void addPair(const Thread& donor, const Thread& taker);

[[nodiscard]] inline bool mayReuseAddresses() {
  return !takers->empty() || machine.settings.inputs.reusesAtOnce;
}
// The identifier for the thread that is about to be spawned.
[[nodiscard]] Address chooseIdentifier(const Thread& child);
// After the end of a block's life, or at that of a thread with this identifier.
void offerAddress(Address address);
// The thread has been joined or detached.
void giveUpIdentifier(const Thread& thread);

// For a block that a model goes on knowing by its address after it is freed.
void neverReuse(Address address);

void attachAddressReuse(Observers& observers);

}  // namespace heddle::runtime
