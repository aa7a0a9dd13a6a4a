// Finds where a program picks one of a few numbers at random, as in `rand() % 3` or tokio's
// `select!`, so that the runtime can make a choice of it. A number from a wider range, as in
// `rand() % 100 < 5`, becomes a pick among the values that decide the comparisons with it.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Run before inlining, while a library's function for such a pick is still called.
void markLibraryPicks(llvm::Module& module);
// Run after locals are promoted.
void markRandomPicks(llvm::Function& function);

}  // namespace heddle::compile
