// Tells the runtime when a Rust program locks an output stream. See
// runtime/shims/rust/printing.cpp.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

void watchRustStreams(llvm::Module& module);

}  // namespace heddle::compile
