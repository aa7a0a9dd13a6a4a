// Finds the places where a Rust program may test a `thread::Result`.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace heddle::compile {

// A result in memory cannot be followed, so these go by type and err towards finding a look.
struct RustLooks {
  // The calls of `join` and `catch_unwind` whose result is tested by the caller itself.
  llvm::SmallPtrSet<const llvm::Value*, 8> testedCalls;
  // Branches and calls that may test a result from anywhere else.
  std::vector<llvm::Instruction*> ofKeptResults;
};

// `isIdle` says whether a branch, or a call of a method of `Result`, makes no difference.
[[nodiscard]] RustLooks findRustLooks(llvm::Module& module,
                                      llvm::function_ref<bool(llvm::Instruction&)> isIdle);

// Whether it is a `join` or the `catch_unwind` of the standard library.
[[nodiscard]] bool makesThreadResult(const llvm::Function& function);

}  // namespace heddle::compile
