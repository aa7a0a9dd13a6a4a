// Finds the writes that make a timeout more than a watchdog; see runtime/time/watchdogs.hpp.
#pragma once

#include <llvm/IR/Instruction.h>

namespace heddle::compile {

// Whether this is a write that the program's own source makes, and that other threads may see.
[[nodiscard]] bool isEffectOfProgram(const llvm::Instruction& instruction);

}  // namespace heddle::compile
