// Turns the user's adapter for `heddle lin` into a program, by giving it an entry function.
#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace heddle::compile {

// Returns a new function that hands the adapter's four functions to the runtime. `crate` is as for
// findEntry. Throws a BuildError if one is missing or has the wrong form.
[[nodiscard]] llvm::Function& bindAdapter(llvm::Module& module, const std::string& crate);

}  // namespace heddle::compile
