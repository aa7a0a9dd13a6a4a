// By SV-COMP's convention, a function whose name begins with `__VERIFIER_atomic_` runs atomically.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Must come before inlining, which would lose the names.
void encloseAtomicFunctions(llvm::Module& module);

}  // namespace heddle::compile
