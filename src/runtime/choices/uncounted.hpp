// An execution that needs a spurious wake-up, a reused address or another order of key destructors
// is checked like any other, but is counted among the blocked ones. So a program that copes with
// those has the count that its memory model gives, whichever of them the search had to make.
#pragma once

#include "runtime/core/state.hpp"

namespace heddle::runtime {

[[gnu::visibility("hidden")]] inline const RunState<bool> isUncounted;

}  // namespace heddle::runtime
