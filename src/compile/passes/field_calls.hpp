// Keeps calls of the C library within the array field that they are given.
#pragma once

#include <llvm/IR/Instructions.h>

#include "compile/passes/markers.hpp"

namespace heddle::compile {

// A call of an overload in support/c_include/string.h, whose second argument is the target's size.
void lowerFieldOperation(llvm::CallInst& call);

void checkFieldCall(llvm::CallBase& call);

// These two are in subscripts.cpp, which knows how Clang addresses a field. Null means unknown.
// How many bytes lie between `address` and the end of the array field that it points into.
llvm::Value* roomAt(Builder& builder, llvm::Value* address, const llvm::Value* length);
// The size of the array that `matches` and with which the global struct at `address` starts.
llvm::Value* sizeOfFirstField(Builder& builder, const llvm::Value* address,
                              llvm::function_ref<bool(llvm::ArrayType*)> matches);

}  // namespace heddle::compile
