// libstdc++ defines the standard streams in its compiled part, which has no records of globals.
// The records made here let reports name `std::cout` and its like.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

// Each record has the layout of abi::Global.
void addStandardStreams(llvm::Module& module, llvm::SmallVectorImpl<llvm::Constant*>& records);

}  // namespace heddle::compile
