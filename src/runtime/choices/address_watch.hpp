// Watches for what could tell a reused address from a fresh one.
//
// That takes a pointer into one block to be compared with, exchanged for or hashed like a pointer
// into another, where the first is freed at a point that the second's allocation need not precede.
// Correct reclamation rules this out, so most programs never pay for reuse. When a run shows such a
// pair, the search starts again with it as a donor and a taker; see reuse.hpp.
#pragma once

#include "runtime/core/observers.hpp"
#include "runtime/core/thread.hpp"

namespace heddle::runtime {

// The running thread has found two words to differ. Either may be any number.
void noteComparison(Value left, Value right);
// The same for two objects, which may hold addresses.
void noteComparison(const void* left, const void* right, std::uint64_t size);

void attachAddressWatch(Observers& observers);

}  // namespace heddle::runtime
