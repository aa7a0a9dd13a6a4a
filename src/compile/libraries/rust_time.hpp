// Rust keeps a time as seconds and nanoseconds, and its arithmetic branches on each carry and each
// field. The search would take every such branch both ways. So these functions get an equivalent
// way in that works on whole nanoseconds. One that is not recognised only costs executions.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::compile {

void simplifyRustTime(llvm::Function& function);

}  // namespace heddle::compile
