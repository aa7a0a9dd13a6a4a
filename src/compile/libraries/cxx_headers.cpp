#include "compile/libraries/cxx_headers.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/Regex.h>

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
// a pointer to its node. See runtime/shims/cxx/nodes.cpp.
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

// One end of a std::deque: the position, and the bounds of the node that it lies in.
struct DequeEnd {
  llvm::Value* position;
  llvm::Value* first;
  llvm::Value* last;
};

// A deque is a map, its size, and two iterators of four words each.
DequeEnd loadDequeEnd(IRBuilder<>& builder, Function& member, bool isFront) {
  llvm::Value* self = member.getArg(member.hasStructRetAttr() ? 1 : 0);
  const auto word = [&](unsigned index) {
    Type* pointer = self->getType();
    return builder.CreateLoad(pointer,
                              builder.CreateConstGEP1_64(pointer, self, (isFront ? 2 : 6) + index));
  };
  return {word(0), word(1), word(2)};
}

// The type of the elements, if `member` steps back over one.
Type* elementTypeIn(Function& member) {
  for (Instruction& instruction : instructions(member)) {
    const auto* step = dyn_cast<GetElementPtrInst>(&instruction);
    if (step == nullptr || step->getNumIndices() != 1) continue;
    const auto* index = dyn_cast<ConstantInt>(step->getOperand(1));
    if (index != nullptr && index->isMinusOne()) return step->getSourceElementType();
  }
  return nullptr;
}

// Puts the place of a popped element out of bounds, until the deque grows over it or gives up the
// node. Each node is treated as the storage of a vector: see runtime/shims/cxx/vectors.cpp.
void guardPoppedElements(Function& function) {
  // Only with std::allocator is the layout known. Pushing an rvalue just calls emplace.
  static const Regex kMember(
      "^_ZNSt(5deque|11_Deque_base)I.*SaI(S[0-9A-Z]*_|[A-Za-z]{1,2})EE[0-9]+"
      "(pop_|push_|emplace_|_M_reserve_elements_at_|_M_deallocate_)(front|back|node)(EO)?");
  SmallVector<StringRef, 6> parts;
  if (function.isDeclaration() || !function.getName().starts_with("_ZNSt") ||
      !kMember.match(function.getName(), &parts) || !parts[5].empty()) {
    return;
  }
  const bool isFront = parts[4] == "front";
  IRBuilder<> builder = builderAtStart(function);
  const DequeEnd end = loadDequeEnd(builder, function, isFront);
  // Opens the bytes from `from` up to `to`, or closes those from `to` up to `from`.
  const auto resize = [&](llvm::Value* from, llvm::Value* to) {
    callHook(builder, "__heddle_resize_vector", {end.first, end.last, from, to});
  };
  if (parts[4] == "node") {
    llvm::Value* node = function.getArg(1);
    llvm::Value* last =
        builder.CreatePtrAdd(node, builder.CreatePtrDiff(builder.getInt8Ty(), end.last, end.first));
    callHook(builder, "__heddle_resize_vector", {node, last, node, last});
  } else if (parts[3] == "pop_") {
    for (BasicBlock& block : function) {
      if (!isa<ReturnInst>(block.getTerminator())) continue;
      builder.SetInsertPoint(block.getTerminator());
      llvm::Value* now = loadDequeEnd(builder, function, isFront).position;
      resize(isFront ? now : end.position, isFront ? end.position : now);
    }
  } else {
    Type* element = parts[3].starts_with("_M_reserve") ? nullptr : elementTypeIn(function);
    llvm::Value* limit = isFront ? end.first : end.last;
    if (element != nullptr)
      limit = builder.CreateGEP(element, end.position, builder.getInt64(isFront ? -1 : 1));
    resize(isFront ? limit : end.position, isFront ? end.position : limit);
  }
}

// The object of make_shared lies in one block with its counts, which a weak_ptr keeps after the
// object is destroyed. Only std::allocator has no state there that is read later.
void endSharedObject(Function& function) {
  const StringRef name = function.getName();
  if (!name.starts_with("_ZNSt23_Sp_counted_ptr_inplaceI") || !name.ends_with("10_M_disposeEv") ||
      !name.contains("SaIvELN9__gnu_cxx12_Lock_policy")) {
    return;
  }
  for (BasicBlock& block : function) {
    if (!isa<ReturnInst>(block.getTerminator())) continue;
    IRBuilder<> builder(block.getTerminator());
    callHook(builder, "__heddle_end_shared_object", function.getArg(0));
  }
}

// An optional or a variant keeps its storage when its value is destroyed. The storage is made
// uninitialised, so that a reference to the old value cannot be used unnoticed. In both, it comes
// first, and the next field says what it holds.
void forgetDestroyedValue(Function& function) {
  const StringRef name = function.getName();
  const bool destroys =
      (name.starts_with("_ZNSt22_Optional_payload_baseI") && name.ends_with("E10_M_destroyEv")) ||
      (name.starts_with("_ZNSt8__detail9__variant16_Variant_storageI") &&
       name.ends_with("E8_M_resetEv"));
  if (!destroys) return;
  for (Instruction& instruction : instructions(function)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    auto* tag =
        store != nullptr ? dyn_cast<GetElementPtrInst>(store->getPointerOperand()) : nullptr;
    APInt offset(64, 0);
    if (tag == nullptr || !tag->accumulateConstantOffset(function.getDataLayout(), offset))
      continue;
    const std::uint64_t size = offset.getZExtValue();
    IRBuilder<> builder(&function.getEntryBlock().front());
    llvm::Value* nothing = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
    builder.SetInsertPoint(store->getParent()->getTerminator());
    builder.CreateMemCpy(function.getArg(0), {}, nothing, {}, size);
    return;
  }
}

// Given both policies, as it is by default, libstdc++'s std::async always starts a thread. The
// runtime chooses one instead; see runtime/choices/library_choices.hpp.
void chooseLaunchPolicy(Function& function) {
  if (function.isDeclaration() || !function.getName().starts_with("_ZSt5asyncI") ||
      function.arg_size() < 2 || !function.getArg(1)->getType()->isIntegerTy(32)) {
    return;
  }
  Argument* policy = function.getArg(1);  // after the place for the future; the rest are references
  IRBuilder<> builder = builderAtStart(function);
  builder.SetCurrentDebugLocation(function.getEntryBlock().getTerminator()->getDebugLoc());
  CallInst* chosen =
      builder.CreateCall(function.getParent()->getOrInsertFunction(
                             "__heddle_launch_policy", policy->getType(), policy->getType()),
                         policy);
  chosen->setDoesNotThrow();
  policy->replaceUsesWithIf(chosen, [&](const Use& use) { return use.getUser() != chosen; });
}

// libstdc++ would pass it on to the function that Rust calls too, after whose destructors a
// variable may still be read.
void endThreadLocalsWithDestructors(Module& module) {
  Function* registers = module.getFunction("__cxa_thread_atexit");
  if (registers != nullptr && registers->isDeclaration())
    registers->setName("__heddle_destroy_at_thread_exit");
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
  endThreadLocalsWithDestructors(module);
  for (Function& function : module) {
    watchEndNodes(function);
    guardPoppedElements(function);
    endSharedObject(function);
    forgetDestroyedValue(function);
    chooseLaunchPolicy(function);
  }
}

}  // namespace heddle::compile
