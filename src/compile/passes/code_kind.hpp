// Optimised code loads and computes with undefined values on purpose, and throws the results away.
// So in it only copies carry definedness, nothing is reported as uninitialised, and scopes do not
// end.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::compile {

enum class CodeKind : std::uint8_t { Unoptimised, Optimised };

inline constexpr llvm::StringLiteral kOptimisedAttribute = "heddle-optimised";

// Rust whose debug information claims an optimisation that never ran; see compile/rustc.hpp. The
// name is that of the module's flag, and of an attribute that its functions get when they are read.
inline constexpr llvm::StringLiteral kScopedRust = "heddle-scoped-rust";

inline void markOptimised(llvm::Function& function) { function.addFnAttr(kOptimisedAttribute); }

[[nodiscard]] inline CodeKind kindOf(const llvm::Function& function) {
  return function.hasFnAttribute(kOptimisedAttribute) ? CodeKind::Optimised : CodeKind::Unoptimised;
}

}  // namespace heddle::compile
