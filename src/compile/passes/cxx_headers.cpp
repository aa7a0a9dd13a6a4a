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

IRBuilder<> builderAtStart(Function& function) {
  return IRBuilder<>(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
}

void callHook(IRBuilder<>& builder, StringRef name, ArrayRef<llvm::Value*> arguments) {
  BasicBlock& block = *builder.GetInsertBlock();
  if (!builder.getCurrentDebugLocation())
    builder.SetCurrentDebugLocation(block.getTerminator()->getDebugLoc());
  SmallVector<Type*, 2> parameters;
  for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
  const FunctionCallee hook = block.getModule()->getOrInsertFunction(
      name, FunctionType::get(builder.getVoidTy(), parameters, /*isVarArg=*/false));
  builder.CreateCall(hook, arguments)->setDoesNotThrow();
}

// Both ways to release a shared mutex end in the same call, which cannot tell them apart.
void announceReleaseModes(Module& module) {
  for (const char* type : {"_ZNSt12shared_mutex", "_ZNSt18shared_timed_mutex"}) {
    for (const bool isShared : {false, true}) {
      Function* unlock =
          module.getFunction((Twine(type) + (isShared ? "13unlock_sharedEv" : "6unlockEv")).str());
      if (unlock == nullptr || unlock->isDeclaration()) continue;
      IRBuilder<> builder = builderAtStart(*unlock);
      callHook(builder, "__heddle_release_mode",
               {unlock->getArg(0), builder.getInt32(isShared ? 1 : 0)});
    }
  }
}

// Whether this is `operator*` or `operator->` of one of these class templates in std.
bool dereferences(StringRef name, std::initializer_list<StringRef> iterators) {
  return name.consume_front("_ZNKSt") && (name.ends_with("EdeEv") || name.ends_with("EptEv")) &&
         any_of(iterators, [&](StringRef iterator) { return name.starts_with(iterator); });
}

// The end of a tree or a list is a node inside the container, with no element. An iterator is just
// a pointer to its node. See runtime/libs/cxx_nodes.cpp.
void watchEndNodes(Function& function) {
  const StringRef name = function.getName();
  if (name == "_ZNSt8__detail15_List_node_base7_M_hookEPS0_") {
    for (User* user : function.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call == nullptr || call->getCalledFunction() != &function) continue;
      IRBuilder<> builder(call);
      callHook(builder, "__heddle_forget_list_end", {call->getArgOperand(0), builder.getInt64(1)});
    }
  }
  if (function.isDeclaration() || function.arg_empty()) return;
  IRBuilder<> builder = builderAtStart(function);
  llvm::Value* self = function.getArg(0);
  if (dereferences(name, {"17_Rb_tree_iteratorI", "23_Rb_tree_const_iteratorI"})) {
    callHook(builder, "__heddle_use_tree_node", builder.CreateLoad(self->getType(), self));
  } else if (dereferences(name, {"14_List_iteratorI", "20_List_const_iteratorI"})) {
    callHook(builder, "__heddle_use_list_node", builder.CreateLoad(self->getType(), self));
  } else if (name.starts_with("_ZNSt8__detail17_List_node_headerC")) {
    callHook(builder, "__heddle_note_list_end", self);
  } else if (name.starts_with("_ZNSt7__cxx1110_List_baseI") && name.ends_with("ED2Ev")) {
    callHook(builder, "__heddle_forget_list_end",
             {self, builder.getInt64(function.getParamDereferenceableBytes(0))});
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
  for (Function& function : module) watchEndNodes(function);
}

}  // namespace heddle::compile
