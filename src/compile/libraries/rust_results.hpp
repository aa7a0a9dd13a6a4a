// Finds the calls whose result could tell a Rust program of a panic, and which it only drops.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Such a call is known by its type, so it may be `join`, `catch_unwind` or `lock`, a function that
// passes their result on, or a `collect` of them. The runtime hears where it begins and ends,
// and where its result is dropped, as it does when tokio drops that of a task. It also hears of a
// result that is kept untested, and of each place that may test such a one.
void watchRustResults(llvm::Module& module);

}  // namespace heddle::compile
