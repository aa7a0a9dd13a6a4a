// Follows the numbers that depend on a clock through registers, memory and calls, as concolic
// testing follows inputs (Poeplau and Francillon, SymCC, USENIX Security 2020). Where the program
// branches on one, the runtime decides which way. runtime/time/abi.hpp has the hooks.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::compile {

// After loops, bounds and locals are instrumented, and before accesses are.
void followTimes(llvm::Function& function);

}  // namespace heddle::compile
