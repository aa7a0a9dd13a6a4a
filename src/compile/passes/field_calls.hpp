// Keeps calls of the C library within the array field or the string that they are given.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compile/passes/markers.hpp"

namespace heddle::compile {

inline constexpr llvm::StringLiteral kArrayField = "an array in a struct";

// What is known of the buffers that a call is given.
struct Buffers {
  // How many bytes lie between `address` and the end of its buffer, or null if that is unknown.
  // `length` is that of the block which the call copies or fills, and null for a string.
  llvm::function_ref<llvm::Value*(Builder&, llvm::Value* address, const llvm::Value* length)>
      roomAt;
  llvm::StringRef noun;  // for reports
};

// Whether checkBufferCall knows this function.
[[nodiscard]] bool isBufferCall(const llvm::User& user);
void checkBufferCall(llvm::CallBase& call, const Buffers& buffers);

}  // namespace heddle::compile
