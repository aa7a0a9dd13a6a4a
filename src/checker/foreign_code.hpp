// Code that Heddle did not compile: a prebuilt library, or assembly. It calls no hooks, so its
// races and atomics would go unseen. A check takes away the right to execute it, and so ends as
// unsupported however it gets there. In the executable, the linker gives it pages of its own.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

void forbidForeignCode();

// Ends the run if `target` is such code.
void rejectIfForeign(Address target);

// The loader runs the constructors of shared libraries before the check. Ends the run if one of
// them has started a thread.
void rejectEarlyThreads();

}  // namespace heddle::runtime
