// Keeps the search from branching on a time where the branch only picks a number, a pause or a line
// to print, as in `if (spent > longest) longest = spent`.
#pragma once

#include <llvm/IR/Instructions.h>

namespace heddle::compile {

// Whether this call may stand in such an arm. Its result is unused, and has no term.
[[nodiscard]] bool onlyPausesOrPrints(const llvm::Instruction& instruction);

// Moves the numbers and the sleeps of both arms before the branch, where selects choose among them.
// Returns whether it did. The branch stays, and may then go either way to the same effect.
[[nodiscard]] bool flattenArms(llvm::BranchInst& branch);

}  // namespace heddle::compile
