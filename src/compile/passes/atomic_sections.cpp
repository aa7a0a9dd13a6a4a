#include "compile/passes/atomic_sections.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Transforms/Utils/EscapeEnumerator.h>

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// By its name in the source, which C++ mangles.
bool isAtomic(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  StringRef name = source != nullptr ? source->getName() : function.getName();
  return name.consume_front("__VERIFIER_atomic_") && name != "begin" && name != "end";
}

}  // namespace

void encloseAtomicFunctions(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration() || !isAtomic(function)) continue;

    EscapeEnumerator exits(function, "section.end");
    while (Builder* builder = exits.Next()) callRuntime(*builder, "__heddle_end_section");
    BasicBlock& entry = function.getEntryBlock();
    Builder builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
    if (DISubprogram* source = function.getSubprogram()) {
      builder.SetCurrentDebugLocation(
          DILocation::get(module.getContext(), source->getLine(), 0, source));
    }
    callRuntime(builder, "__heddle_begin_section");
  }
}

}  // namespace heddle::compile
