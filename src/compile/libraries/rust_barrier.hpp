// Replaces the wait of Rust's `Barrier` by the runtime's barrier, which does not explore the order
// in which threads arrive.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Under either of rustc's manglings.
[[nodiscard]] bool isRustBarrierWait(const llvm::Function& function);

void replaceRustBarrier(llvm::Module& module);

}  // namespace heddle::compile
