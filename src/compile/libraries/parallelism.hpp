// The parallel algorithms of C++ and the constructs of OpenMP have no model. Without TBB, libstdc++
// would run the former as serial loops, and their races would pass unseen. So reaching either ends
// the run as unsupported.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

void refuseImplicitThreads(llvm::Module& module);

}  // namespace heddle::compile
