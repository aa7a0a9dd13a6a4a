// Recognises the reference counts of Rust's `Arc` and libstdc++'s `shared_ptr`. Their updates get a
// hook of their own, for the reduction in runtime/reductions/reference_counts.hpp.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::compile {

// Run after inlining, when each update has its callers among its debug scopes.
void lowerReferenceCounts(llvm::Function& function);

}  // namespace heddle::compile
