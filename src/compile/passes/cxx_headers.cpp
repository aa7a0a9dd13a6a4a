#include "compile/passes/cxx_headers.hpp"

#include <llvm/IR/IRBuilder.h>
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

// Both ways to release a shared mutex end in the same call, which cannot tell them apart.
void announceReleaseModes(Module& module) {
  for (const char* type : {"_ZNSt12shared_mutex", "_ZNSt18shared_timed_mutex"}) {
    for (const bool isShared : {false, true}) {
      Function* unlock =
          module.getFunction((Twine(type) + (isShared ? "13unlock_sharedEv" : "6unlockEv")).str());
      if (unlock == nullptr || unlock->isDeclaration()) continue;
      IRBuilder<> builder(&*unlock->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      builder.SetCurrentDebugLocation(unlock->getEntryBlock().getTerminator()->getDebugLoc());
      const FunctionCallee hook = module.getOrInsertFunction(
          "__heddle_release_mode", builder.getVoidTy(), builder.getPtrTy(), builder.getInt32Ty());
      builder.CreateCall(hook, {unlock->getArg(0), builder.getInt32(isShared ? 1 : 0)})
          ->setDoesNotThrow();
    }
  }
}

// The distributions and special functions call lgamma, but never read the `signgam` that it sets.
void keepSignOfGammaLocal(Module& module) {
  Function* gamma = module.getFunction("lgamma");
  if (gamma == nullptr || !gamma->isDeclaration()) return;
  for (User* user : make_early_inc_range(gamma->users())) {
    auto* call = dyn_cast<CallInst>(user);
    if (call == nullptr || call->getCalledFunction() != gamma ||
        !call->getFunction()->getName().starts_with("_ZNSt")) {
      continue;
    }
    IRBuilder<> builder(&call->getFunction()->getEntryBlock().front());
    llvm::Value* sign = builder.CreateAlloca(builder.getInt32Ty());
    builder.SetInsertPoint(call);
    const FunctionCallee reentrant =
        module.getOrInsertFunction("lgamma_r", call->getType(), call->getType(), sign->getType());
    call->replaceAllUsesWith(builder.CreateCall(reentrant, {call->getArgOperand(0), sign}));
    call->eraseFromParent();
  }
}

}  // namespace

void adaptCxxHeaders(Module& module) {
  assumeThreads(module);
  stopCachingNarrowCharacters(module);
  announceReleaseModes(module);
  keepSignOfGammaLocal(module);
}

}  // namespace heddle::compile
