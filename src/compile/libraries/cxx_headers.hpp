// Adapts the inline code of libstdc++'s headers to a program whose threads are fibers.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

void adaptCxxHeaders(llvm::Module& module);

}  // namespace heddle::compile
