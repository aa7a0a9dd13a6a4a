// Checks the bounds that red zones cannot: those of an array inside a larger object, of a C++
// container, and of an object whose red zone an access leaps. The hooks are in
// runtime/memory/bounds.cpp.
//
// The checks are branches, which would disguise a waiting loop. So until the loops have been
// instrumented they are markers, which the other passes take for pure computations.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Notes the pointers that each function accesses whatever happens, so that to pass one counts as an
// access. It must see the module after inlining, and before any function is instrumented.
void markAccessedParameters(llvm::Module& module);

void instrumentBounds(llvm::Function& function);

// Whether the user surely reaches the memory at this address.
[[nodiscard]] bool isAccess(const llvm::Use& address);
// Calls the hook before the access, if the condition holds.
void guardAccess(llvm::Value* condition, llvm::Instruction& access, llvm::StringRef hook,
                 llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace heddle::compile
