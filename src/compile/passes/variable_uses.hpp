// Finds every load of a variable, if its address goes nowhere but to Rust's `print!`.
#pragma once

#include <llvm/IR/Instructions.h>

#include <optional>

namespace heddle::compile {

using Loads = llvm::SmallVector<const llvm::LoadInst*, 4>;

// The loads that may read this store's bytes. Empty if there may be others, because the variable is
// visible outside the module or its address escapes.
[[nodiscard]] std::optional<Loads> findLoadsOf(const llvm::StoreInst& store);

// A call that prints nothing but constants and numbers, or a step in preparing its arguments.
[[nodiscard]] bool onlyPrints(const llvm::Instruction& instruction);

}  // namespace heddle::compile
