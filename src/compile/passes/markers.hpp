// Opaque calls that hide a fact from LLVM's simplifications until instrumentation has used it.
// None survives into the object file.
#pragma once

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

// The content of a local that nothing has written yet. LLVM would fold `undef` away.
llvm::Value* makeUninitialised(Builder& builder, llvm::Type* type);
[[nodiscard]] bool isUninitialisedMarker(const llvm::Value* value);

// Returns its operand. LLVM would fold a division by a constant zero away, and the crash with it.
llvm::Value* hideDivisor(Builder& builder, llvm::Value* divisor);
[[nodiscard]] bool isHiddenDivisor(const llvm::Value* value);

// Returns `index`, a 64-bit subscript of an array of `count` elements. See bounds.hpp.
llvm::Value* markSubscript(Builder& builder, llvm::Value* index, std::uint64_t count);
[[nodiscard]] bool isSubscriptMarker(const llvm::Value* value);

// Ends the run as out of bounds unless the condition holds. The C++ library's containers make the
// same call; see support/include/bits/c++config.h.
void markRequirement(Builder& builder, llvm::Value* condition, llvm::StringRef message);
[[nodiscard]] bool isRequirement(const llvm::Value* value);

// Keeps a local in memory for as long as the returned call exists.
llvm::Instruction* pin(llvm::AllocaInst& local);

// Removes the markers, and makes every undef or poison operand zero, so that replays agree.
void resolveMarkers(llvm::Function& function);

}  // namespace heddle::compile
