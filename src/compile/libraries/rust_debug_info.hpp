// Recognises the functions and types of Rust's standard library by their debug information.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Function.h>

namespace heddle::compile {

// How the name of the type that holds a panic's payload begins.
inline constexpr llvm::StringLiteral kPayloadBox = "Box<(dyn core::any::Any + core::marker::Send)";

// Empty unless the function is the drop glue of a type.
[[nodiscard]] llvm::StringRef droppedTypeOf(const llvm::Function& function);

[[nodiscard]] bool isInRustLibrary(const llvm::DIScope& scope);

// Whether the function has one of these names, and is defined in a file whose path has `folder`.
[[nodiscard]] bool isLibraryFunction(const llvm::Function& function, llvm::StringRef folder,
                                     llvm::ArrayRef<llvm::StringRef> names);

}  // namespace heddle::compile
