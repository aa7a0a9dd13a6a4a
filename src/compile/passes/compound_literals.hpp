// Ends the life of a compound literal of C with its block. Clang marks the lifetimes of variables
// but not of these, so the block is taken from the debug information.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::compile {

// Must come while the variables still have their debug records.
void markCompoundLiterals(llvm::Function& function);

}  // namespace heddle::compile
