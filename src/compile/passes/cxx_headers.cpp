#include "compile/passes/cxx_headers.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace heddle::compile {

using namespace llvm;

namespace {

// It fills a table in the shared locale without synchronising. That only ever saves a virtual call.
void stopCachingNarrowCharacters(Module& module) {
  Function* narrow = module.getFunction("_ZNKSt5ctypeIcE6narrowEcc");
  if (narrow == nullptr) return;
  for (Instruction& instruction : make_early_inc_range(instructions(*narrow))) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    if (store != nullptr && !isa<AllocaInst>(store->getPointerOperand()))
      instruction.eraseFromParent();
  }
}

// support/thread_state.hpp makes it 0. Knowing that here drops the paths without atomics.
void assumeThreads(Module& module) {
  GlobalVariable* flag = module.getNamedGlobal("__libc_single_threaded");
  if (flag == nullptr || !flag->isDeclaration()) return;
  flag->setInitializer(Constant::getNullValue(flag->getValueType()));
  flag->setConstant(true);
  flag->setLinkage(GlobalValue::InternalLinkage);
}

}  // namespace

void adaptCxxHeaders(Module& module) {
  assumeThreads(module);
  stopCachingNarrowCharacters(module);
}

}  // namespace heddle::compile
