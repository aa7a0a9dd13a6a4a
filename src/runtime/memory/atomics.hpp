// Atomic accesses of the running thread, for the hooks and for the models of locks.
#pragma once

#include "runtime/core/actions.hpp"

namespace heddle::runtime {

// The action's `site` may hold a return address, and its location is left unset. The first form
// works on the caller's own copy: to read a struct back in one piece just after filling it is slow.
AtomicResult accessAtomicWith(Address address, Action& action);
inline AtomicResult accessAtomic(Address address, Action action) {
  return accessAtomicWith(address, action);
}
// The same on a word that the runtime keeps for `key`. It starts at zero.
AtomicResult accessHidden(Address key, Action action);
// Added to a key, names another word for the same object.
constexpr Address kSecondWord = Address{1} << 63;

// What the access of this event returns to the program.
[[nodiscard]] AtomicResult resultOf(const Event& event);

}  // namespace heddle::runtime
