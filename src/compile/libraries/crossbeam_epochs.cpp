#include "compile/libraries/crossbeam_epochs.hpp"

#include <llvm/IR/InstIterator.h>

#include "compile/libraries/rust_symbols.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

void fenceEpochPins(Module& module) {
  for (Function& function : module) {
    if (!function.getName().contains("15crossbeam_epoch8internal") ||
        !function.getName().contains("5Local3pin")) {
      continue;
    }
    for (Instruction& instruction : instructions(function)) {
      const auto* call = dyn_cast<CallBase>(&instruction);
      const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && isRustFunction(*callee, "4core4sync6atomic", "compiler_fence")) {
        Builder(&instruction).CreateFence(AtomicOrdering::SequentiallyConsistent);
      }
    }
  }
}

}  // namespace heddle::compile
