// Tells the runtime what becomes of each panic. See runtime/shims/rust/panics.hpp.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Before inlining, while the library's generic functions are still whole.
void watchRustPanics(llvm::Module& module);

}  // namespace heddle::compile
