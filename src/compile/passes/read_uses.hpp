// Tells the runtime when the value of an atomic or volatile load is used, for observational
// robustness. modes/robustness/read_uses.cpp has the hooks.
//
// Each register that is computed from such loads gets a shadow, which names them. To compute with a
// value is no use of it. All else is: a branch, an address, a divisor, a store, an argument or a
// result.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Call it before `instrument`. It slows the program down, so other builds do without.
void askForReadUses(llvm::Module& module);

// After the loops are instrumented, so that shadows are no part of their state.
void instrumentReadUses(llvm::Function& function);

}  // namespace heddle::compile
