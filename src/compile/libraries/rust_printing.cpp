#include "compile/libraries/rust_printing.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

// Only these two run the program's code while they hold the lock. The two streams may share their
// code, so the runtime tells them apart by the mutex that is taken next.
void watchRustStreams(Module& module) {
  for (Function& function : module) {
    const DISubprogram* source = function.getSubprogram();
    if (function.isDeclaration() || source == nullptr ||
        !source->getFilename().ends_with("library/std/src/io/stdio.rs") ||
        (source->getName() != "lock" && source->getName() != "write_fmt")) {
      continue;
    }
    Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    callRuntime(builder, "__heddle_stream_is_locked");
  }
}

}  // namespace heddle::compile
