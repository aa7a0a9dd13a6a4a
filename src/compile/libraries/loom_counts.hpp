// loom lets threads share an `Rc`, since they never run at once, and its suites do.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::compile {

// In a program that has loom models, makes the counts of an `Rc` work like those of an `Arc`.
// It must follow inlining.
void makeRcCountsAtomic(llvm::Function& function);

}  // namespace heddle::compile
