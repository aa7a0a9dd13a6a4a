// How each instruction's undefined mask follows from those of its operands. A mask is an i64 with
// one bit for each of the first 64 bytes of a value, as the value would lie in memory.
#pragma once

#include "compile/passes/code_kind.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

[[nodiscard]] std::uint64_t fullMask(llvm::Type* type, const llvm::DataLayout& layout);

// False if the result always counts as defined.
[[nodiscard]] bool passesMaskOn(const llvm::Instruction& instruction, CodeKind kind);

// Emits code before the instruction, which passes masks on and is not a phi.
llvm::Value* computeMask(llvm::Instruction& instruction,
                         llvm::function_ref<llvm::Value*(llvm::Value*)> maskOf);

}  // namespace heddle::compile
