// Adds the bounds checks that libstdc++'s own assertions lack.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::compile {

// Does nothing unless `function` is one of those accessors. Run before inlining.
void checkContainerAccess(llvm::Function& function);

}  // namespace heddle::compile
