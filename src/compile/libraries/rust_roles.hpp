// Recognises the atomics of Rust's standard library. See runtime/core/rust_roles.hpp.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// After inlining, when each such atomic has its callers among its debug scopes.
void assignRustRoles(llvm::Function& function);

}  // namespace heddle::compile
