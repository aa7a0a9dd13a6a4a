// Finds the values that decide nothing: they only choose a pause, or are only printed.
//
// Such a value is no part of a loop's state. The test is a forward slice (Weiser, ICSE 1981)
// through data, through branches whose arms only pass time, and through variables whose address
// never escapes. A value that could make an operation fail, such as a divisor, decides something.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Module.h>

namespace heddle::compile {

// Whether a change to this register of the loop, or to what follows from it, could matter.
[[nodiscard]] bool decides(const llvm::Instruction& value, const llvm::Loop& loop,
                           const llvm::PostDominatorTree& postDominators);
// The same for just one use of it.
[[nodiscard]] bool decides(const llvm::Use& use, const llvm::Loop& loop,
                           const llvm::PostDominatorTree& postDominators);

// Marks as inert the atomic reads and random numbers that decide nothing, and the stores to
// variables that decide nothing. Run it before any function is instrumented.
void markInertOperations(llvm::Module& module);
[[nodiscard]] bool isInert(const llvm::Instruction& instruction);

// Has the runtime leave the inert stores and draws out of the thread's state.
void hideInertChanges(llvm::Function& function);

}  // namespace heddle::compile
