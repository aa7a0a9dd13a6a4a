// Call stacks that pass through libstdc++. It keeps no frame pointers, and the unwinder is too slow
// to ask for each access of a traced run.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// The callers of `frame`, which is a frame record of the running thread that returns to translated
// code. The result lasts until the next call.
[[nodiscard]] const CallStack& libraryCallStack(Address frame);

}  // namespace heddle::runtime
