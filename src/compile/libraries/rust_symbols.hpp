// Finds functions of Rust's standard library by their symbols, and replaces some of them.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Whether this is the function `name`, or an instance of it, and not an item nested in it. `module`
// is a path as both manglings spell it, such as "3std2io5stdio".
[[nodiscard]] bool isRustFunction(const llvm::Function& function, llvm::StringRef module,
                                  llvm::StringRef name);

// Whether this is the function `name` of `std::thread`, wherever the release defines it.
[[nodiscard]] bool isRustThreadFunction(const llvm::Function& function, llvm::StringRef name);

// Deletes the function's code, and returns its new entry block.
llvm::BasicBlock& emptyBody(llvm::Function& function);

// Sends printing and the default panic hook to support/rust_library.rs, if the module holds that,
// and the default allocator to the runtime.
void replaceRustFunctions(llvm::Module& module);

// The library is optimised, so it reports no uninitialised value. Printing one is a use all the
// same.
void checkFormattedNumbers(llvm::Module& module);

}  // namespace heddle::compile
