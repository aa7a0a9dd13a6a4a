// Marks the threads that ignore their argument, and the barrier waits whose result is ignored. The
// runtime may then treat such threads as symmetric, and need not choose a barrier's leader.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Run before any function is instrumented, since hooks would count as uses.
void markUnusedValues(llvm::Module& module);

}  // namespace heddle::compile
