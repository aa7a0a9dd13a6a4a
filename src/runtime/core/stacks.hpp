// The machine stacks on which threads run. Each is mapped as it grows.
#pragma once

#include "runtime/core/machine.hpp"

namespace heddle::runtime {

// Maps the first part of a new thread's machine stack.
void setUpStack(Thread& thread);

// Whether the running thread's machine stack would hold this address once it had grown.
[[nodiscard]] bool isBeyondStack(Address address);

// Makes it do so, or ends the run. It may be called from a signal handler.
void growStack(Address address);

}  // namespace heddle::runtime
