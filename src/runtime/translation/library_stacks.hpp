// Call stacks that begin in libstdc++. It keeps no frame pointers, and the unwinder is too slow to
// ask for each access of a traced run.
#pragma once

#include "runtime/evidence.hpp"

namespace heddle::runtime {

// `frame` is the running thread's innermost frame record that returns to translated code. The
// result lasts until the next call.
[[nodiscard]] const CallStack& libraryCallStack(Address frame);

}  // namespace heddle::runtime
