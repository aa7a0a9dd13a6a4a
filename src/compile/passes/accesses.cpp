#include "compile/passes/accesses.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compile/passes/atomics.hpp"
#include "compile/passes/effects.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

bool fitsRegister(Type* type, std::uint64_t size) {
  return type->isSingleValueType() && isPowerOf2_64(size) && size <= 8;
}

// `smallest` is the hook for one byte; those for 2, 4 and 8 follow it.
Hook sizedHook(Hook smallest, std::uint64_t size) {
  return static_cast<Hook>(static_cast<unsigned>(smallest) + Log2_64(size));
}

AllocaInst* bufferFor(Instruction& user, Type* type, Align alignment = Align(8)) {
  const DataLayout& layout = user.getDataLayout();
  return makeBuffer(*user.getFunction(), alignTo(layout.getTypeAllocSize(type), 8),
                    std::max(alignment, layout.getABITypeAlign(type)));
}

void lowerLoad(LoadInst& load, Definedness& definedness) {
  Builder builder(&load);
  Type* type = load.getType();
  llvm::Value* address = load.getPointerOperand();
  const std::uint64_t size = load.getDataLayout().getTypeStoreSize(type);
  CallInst* hook = nullptr;
  llvm::Value* value = nullptr;
  if (fitsRegister(type, size)) {
    hook = load.isVolatile()
               ? callHook(builder, Hook::LoadVolatile, {address, builder.getInt64(size)})
               : callHook(builder, sizedHook(Hook::Load1, size), address);
    value = fromBits(builder, builder.CreateExtractValue(hook, 0), type);
    definedness.setMask(value, builder.CreateExtractValue(hook, 1));
  } else {
    AllocaInst* buffer = bufferFor(load, type);
    hook = callHook(builder, Hook::LoadBytes, {address, buffer, builder.getInt64(size)});
    value = builder.CreateLoad(type, buffer);
    definedness.setMask(value, hook);
  }
  definedness.require(hook, address);
  value->takeName(&load);
  load.replaceAllUsesWith(value);
  load.eraseFromParent();
}

void lowerStore(StoreInst& store, Definedness& definedness) {
  Builder builder(&store);
  llvm::Value* value = store.getValueOperand();
  llvm::Value* address = store.getPointerOperand();
  Type* type = value->getType();
  const std::uint64_t size = store.getDataLayout().getTypeStoreSize(type);
  llvm::Value* defined = builder.getInt64(0);
  CallInst* hook = nullptr;
  if (!fitsRegister(type, size)) {
    AllocaInst* buffer = bufferFor(store, type);
    // Padding must not carry whatever the machine stack held into the program's memory.
    if (type->isAggregateType()) {
      builder.CreateMemSetInline(buffer, Align(8), builder.getInt8(0), builder.getInt64(size));
    }
    builder.CreateStore(value, buffer);
    hook = callHook(builder, Hook::StoreBytes, {address, buffer, builder.getInt64(size), defined});
  } else if (store.isVolatile()) {
    hook = callHook(builder, Hook::StoreVolatile,
                    {address, builder.getInt64(size), toBits(builder, value), defined});
  } else {
    hook = callHook(builder, sizedHook(Hook::Store1, size),
                    {address, toBits(builder, value), defined});
  }
  definedness.passMask(hook, hook->arg_size() - 1, value);
  definedness.require(hook, address);
  store.eraseFromParent();
}

void lowerBlockOperation(MemIntrinsic& operation, Definedness& definedness) {
  Builder builder(&operation);
  const bool copies = isa<MemTransferInst>(operation);
  llvm::Value* source = operation.getArgOperand(1);
  CallInst* hook = callHook(builder, copies ? Hook::Copy : Hook::Fill,
                            {operation.getRawDest(), source, operation.getLength()});
  if (isa<MemCpyInst>(operation)) {
    hook->setCalledFunction(operation.getModule()->getOrInsertFunction(
        "__heddle_copy_disjoint", hook->getFunctionType(),
        hook->getCalledFunction()->getAttributes()));
  }
  definedness.require(hook, operation.getRawDest());
  definedness.require(hook, operation.getLength());
  if (copies) definedness.require(hook, source);
  operation.eraseFromParent();
}

void lowerArgumentList(IntrinsicInst& call) {
  Builder builder(&call);
  llvm::Value* size = builder.getInt64(call.getModule()->getTargetTriple().isAArch64() ? 32 : 24);
  if (isa<VAStartInst>(call)) {
    callHook(builder, Hook::Written, {call.getArgOperand(0), size});
  } else {
    callHook(builder, Hook::Copy, {call.getArgOperand(0), call.getArgOperand(1), size});
    call.eraseFromParent();
  }
}

// The calling sequence would copy these arguments without a check.
void readStackArguments(CallBase& call) {
  Builder builder(&call);
  for (unsigned i = 0; i < call.arg_size(); ++i) {
    if (!call.isByValArgument(i)) continue;
    Type* type = call.getParamByValType(i);
    AllocaInst* buffer = bufferFor(call, type, call.getParamAlign(i).valueOrOne());
    callHook(builder, Hook::LoadBytes,
             {call.getArgOperand(i), buffer,
              builder.getInt64(call.getDataLayout().getTypeAllocSize(type))});
    call.setArgOperand(i, buffer);
  }
}

bool isOrdinaryMemory(const Instruction& access) {
  if (isa<LoadInst, StoreInst>(access)) {
    return getLoadStoreAddressSpace(&access) == 0 && !getLoadStoreType(&access)->isScalableTy();
  }
  if (!access.isAtomic() && !isa<MemIntrinsic>(access)) return true;
  return none_of(access.operand_values(), [](const llvm::Value* operand) {
    return operand->getType()->isPointerTy() && operand->getType()->getPointerAddressSpace() != 0;
  });
}

void lower(Instruction& access, Definedness& definedness) {
  if (!isOrdinaryMemory(access)) {
    replaceWithUnsupported(access, "an access to another address space or of a scalable vector");
  } else if (access.isAtomic()) {
    lowerAtomic(access, definedness);
  } else if (auto* load = dyn_cast<LoadInst>(&access)) {
    if (!readsConstant(*load)) lowerLoad(*load, definedness);
  } else if (auto* store = dyn_cast<StoreInst>(&access)) {
    lowerStore(*store, definedness);
  } else if (auto* operation = dyn_cast<MemIntrinsic>(&access)) {
    lowerBlockOperation(*operation, definedness);
  } else if (isa<VAStartInst, VACopyInst>(access)) {
    lowerArgumentList(cast<IntrinsicInst>(access));
  } else if (auto* call = dyn_cast<CallBase>(&access)) {
    readStackArguments(*call);
  }
}

}  // namespace

void instrumentAccesses(Function& function) {
  SmallVector<Instruction*, 64> accesses;
  for (Instruction& instruction : instructions(function)) {
    if (instruction.mayReadOrWriteMemory() && !isOwn(instruction)) accesses.push_back(&instruction);
  }
  Definedness definedness(function);
  for (Instruction* access : accesses) lower(*access, definedness);
  definedness.finish();
}

}  // namespace heddle::compile
