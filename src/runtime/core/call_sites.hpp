// Numbers the call stacks from which the program makes atomic operations, for the checks that need
// to know whose an operation is. An ordinary check keeps no stacks.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// Dense, and only valid in this process.
using CallSite = std::uint32_t;

[[nodiscard]] CallSite currentCallSite();
[[nodiscard]] const CallStack& stackOf(CallSite site);

}  // namespace heddle::runtime
