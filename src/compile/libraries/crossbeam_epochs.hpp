// On x86, crossbeam-epoch's `pin` uses a compare-exchange and a compiler fence in place of the
// sequentially consistent fence that it has elsewhere. That is right for the processor, but not in
// the language's model, where crossbeam's deque would hand out a task twice. This puts the fence
// in.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

void fenceEpochPins(llvm::Module& module);

}  // namespace heddle::compile
