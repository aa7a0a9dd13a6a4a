// Recognises the functions of libstdc++ and Rust's standard library that hash or print a word, and
// shows that word to the runtime, since it may be an address. See passes/address_uses.hpp.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Run before inlining: these functions are known by their names.
void watchHashFunctions(llvm::Module& module);

}  // namespace heddle::compile
