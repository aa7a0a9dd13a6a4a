#include "compile/libraries/rust_barrier.hpp"

#include "compile/libraries/rust_symbols.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

bool isRustBarrierWait(const Function& function) {
  const StringRef name = function.getName();
  return name.contains("3std4sync7barrier") &&
         (name.ends_with("7Barrier4wait") || name.contains("7Barrier4wait17h"));
}

void replaceRustBarrier(Module& module) {
  Function* replacement = module.getFunction("__heddle_rust_barrier_wait");
  if (replacement == nullptr) return;
  for (Function& function : module) {
    if (function.isDeclaration() || !isRustBarrierWait(function) ||
        function.getFunctionType() != replacement->getFunctionType()) {
      continue;
    }
    Builder builder(&emptyBody(function));
    builder.CreateRet(builder.CreateCall(replacement, {function.getArg(0)}));
  }
}

}  // namespace heddle::compile
