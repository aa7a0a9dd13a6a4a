// Recognises the array fields of structs from the way that Clang addresses them, which inlining and
// folding lose. It checks the library calls that are given one, and marks the pointers into one
// that go further, for extents.hpp to follow.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Instructions.h>

namespace heddle::compile {

// Each of these four returns an array's type, or null.

// If `element` is the address of an element of an array whose length is known.
[[nodiscard]] llvm::ArrayType* checkedArray(const llvm::Value* element);
// If that array is a field. Rows of a larger array do not count, since many programs walk or clear
// such an array from its first element.
[[nodiscard]] llvm::ArrayType* fieldWith(const llvm::Value* element);
// If `address` is that of a later field of a global. The step from there to the first element
// leaves no trace.
[[nodiscard]] llvm::ArrayType* fieldOfGlobal(const llvm::Value* address);
// In a global, a struct's address is also that of its first field. If that is an array that
// `matches`.
[[nodiscard]] llvm::ArrayType* firstField(const llvm::Value* address,
                                          llvm::function_ref<bool(llvm::ArrayType*)> matches);

// Turns a call of an overload in support/c_include back into the ordinary one, and checks it.
void lowerFieldOverload(llvm::CallInst& call);
void checkFieldCall(llvm::CallBase& call);
void markFieldPointers(llvm::Function& function);

}  // namespace heddle::compile
