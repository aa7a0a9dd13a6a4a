// Connects GoogleTest's own code to the runtime, wherever it is compiled: a failed expectation
// becomes a finding, and its bookkeeping does not order the test's threads.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

void adaptGoogleTest(llvm::Module& module);

}  // namespace heddle::compile
