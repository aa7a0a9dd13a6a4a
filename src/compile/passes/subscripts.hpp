// Finds the subscripts of arrays whose length the types give. This must come before inlining and
// folding, which lose those types. Each subscript is wrapped in a marker, and bounds.hpp makes
// checks of the markers once it is known how each address is used.
#pragma once

#include <llvm/IR/Function.h>

namespace heddle::compile {

void markSubscripts(llvm::Function& function);

}  // namespace heddle::compile
