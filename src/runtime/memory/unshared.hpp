// Atomics of a library's own bookkeeping, which make no events because no program can observe how
// they are ordered. A model marks the word, so that every later access of it is treated alike.
#pragma once

#include "runtime/core/actions.hpp"
#include "runtime/memory/shadow.hpp"

namespace heddle::runtime {

// A reference count. Updates of it find other owners, so its block is never freed. Or a flag that
// is set for good: loads find it other than 0.
void makeImmortal(Address count);
// A cache or a counter that works as well if each thread has a copy, made at its first access.
void makePrivate(Address word);

inline bool isUnshared(Address address) {
  const std::uint8_t flags = cellOf(address).flags;
  return (flags & Cell::kImmortal) != 0 || ((flags & Cell::kPrivate) != 0 && machine.concurrent);
}
[[nodiscard]] AtomicResult accessUnshared(Address address, const Action& action);

}  // namespace heddle::runtime
