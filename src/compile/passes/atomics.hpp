// Replaces atomic instructions and fences with calls to the runtime.
#pragma once

#include "compile/passes/definedness.hpp"
#include "runtime/core/rust_roles.hpp"

namespace heddle::compile {

[[nodiscard]] Order orderOf(llvm::AtomicOrdering ordering);

// Erases the instruction. One that the runtime cannot perform becomes unsupported.
void lowerAtomic(llvm::Instruction& instruction, Definedness& definedness);

// For a load, an update or a compare-exchange of at most 8 bytes.
void lowerWithRole(llvm::Instruction& instruction, abi::RustRole role);

}  // namespace heddle::compile
