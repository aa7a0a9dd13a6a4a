// libstdc++'s compiled part, which comes as machine code and calls no hooks.
//
// It never runs where it was linked. Those pages are filled with a trapping instruction, and a trap
// has the code translated: copied to a cache, with a call to a hook for each access that leaves the
// machine stack. A function's entry then becomes a jump to its copy, so it traps only once.
// Addresses that the program or a report can see are always the original ones.
#pragma once

#include <ucontext.h>

#include "runtime/core/layout.hpp"

namespace heddle::runtime {

// Before the program starts.
void divertLibraryCode();

// If the signal is one of those traps, makes the context go on in the translation.
[[nodiscard]] bool enterTranslation(ucontext_t& context);

// Makes a context that was interrupted in a translation show the original instruction, for the
// unwinder. It cannot be resumed after that.
void showOriginalCode(ucontext_t& context);

}  // namespace heddle::runtime
