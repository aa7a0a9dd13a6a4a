// Adds the bounds checks that libstdc++'s own assertions lack.
#pragma once

#include <llvm/IR/Instructions.h>

namespace heddle::compile {

// Does nothing unless `function` is one of those accessors. Run before inlining.
void checkContainerAccess(llvm::Function& function);

// Gives the result an extent, if this call takes a pointer into a std::string. Run before inlining.
void markStringPointer(llvm::CallInst& call);

}  // namespace heddle::compile
