// Checks that the source and the target of a copy do not overlap, where C forbids that.
#pragma once

#include "runtime/os/model.hpp"

namespace heddle::runtime {

// Returns if the user allows it.
[[gnu::cold]] inline void reportOverlap() {
  if (isAllowed(Allowance::OverlappingCopy)) return;
  fail(Verdict::Assertion,
       "the source and the target of a copy overlap (undefined; use `memmove`, or --allow "
       "overlapping-copy)");
}

// For the copies that C leaves undefined if their ranges overlap. A copy onto itself passes, since
// compilers emit it for an assignment.
inline void requireDisjoint(const void* to, const void* from, std::uint64_t size) {
  const Address distance =
      std::max(addressOf(to), addressOf(from)) - std::min(addressOf(to), addressOf(from));
  // A size that leaves the object is the better report, and the copy makes it.
  if (distance != 0 && distance < size && accessibleBytes(to, size) == size &&
      accessibleBytes(from, size) == size) [[unlikely]] {
    reportOverlap();
  }
}

}  // namespace heddle::runtime
