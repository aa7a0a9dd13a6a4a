#include "compile/passes/hooks.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <type_traits>

namespace heddle::compile {

using namespace llvm;

namespace {

template <typename T>
Type* typeFor(LLVMContext& context) {
  if constexpr (std::is_void_v<T>) {
    return Type::getVoidTy(context);
  } else if constexpr (std::is_pointer_v<T>) {
    return PointerType::getUnqual(context);
  } else if constexpr (std::is_class_v<T>) {
    static_assert(sizeof(T) == 16, "a pair of words comes back in two registers");
    return StructType::get(Type::getInt64Ty(context), Type::getInt64Ty(context));
  } else {
    return Type::getIntNTy(context, 8 * sizeof(T));
  }
}

template <typename>
struct Signature;

template <typename Result, typename... Parameters>
struct Signature<Result(Parameters...)> {
  static FunctionType* get(LLVMContext& context) {
    const SmallVector<Type*, 4> parameters{typeFor<Parameters>(context)...};
    return FunctionType::get(typeFor<Result>(context), parameters, false);
  }
};

struct Declaration {
  Hook hook;
  StringLiteral name;
  FunctionType* (*type)(LLVMContext&);
};

// Types come from abi.hpp's own declarations, so that the two sides cannot drift apart.
#define HEDDLE_HOOK(hook, name) \
  Declaration { Hook::hook, "__heddle_" #name, Signature<decltype(__heddle_##name)>::get }
constexpr Declaration kDeclarations[] = {
    HEDDLE_HOOK(Load1, load1),
    HEDDLE_HOOK(Load2, load2),
    HEDDLE_HOOK(Load4, load4),
    HEDDLE_HOOK(Load8, load8),
    HEDDLE_HOOK(Store1, store1),
    HEDDLE_HOOK(Store2, store2),
    HEDDLE_HOOK(Store4, store4),
    HEDDLE_HOOK(Store8, store8),
    HEDDLE_HOOK(LoadVolatile, load_volatile),
    HEDDLE_HOOK(StoreVolatile, store_volatile),
    HEDDLE_HOOK(LoadBytes, load_bytes),
    HEDDLE_HOOK(StoreBytes, store_bytes),
    HEDDLE_HOOK(Copy, copy),
    HEDDLE_HOOK(Fill, fill),
    HEDDLE_HOOK(Written, written),
    HEDDLE_HOOK(Used, used),
    HEDDLE_HOOK(AtomicLoad, atomic_load),
    HEDDLE_HOOK(AtomicStore, atomic_store),
    HEDDLE_HOOK(AtomicUpdate, atomic_update),
    HEDDLE_HOOK(AtomicCompareExchange, atomic_compare_exchange),
    HEDDLE_HOOK(AtomicAwait, atomic_await),
    HEDDLE_HOOK(AtomicWide, atomic_wide),
    HEDDLE_HOOK(RustAtomic, rust_atomic),
    HEDDLE_HOOK(Count, count),
    HEDDLE_HOOK(Fence, fence),
    HEDDLE_HOOK(NewLocal, new_local),
    HEDDLE_HOOK(BeginScope, begin_scope),
    HEDDLE_HOOK(EndScope, end_scope),
    HEDDLE_HOOK(LeaveFrame, leave_frame),
    HEDDLE_HOOK(LoopLimit, loop_limit),
    HEDDLE_HOOK(LoopRound, loop_round),
    HEDDLE_HOOK(LoopRetry, loop_retry),
    HEDDLE_HOOK(LoopExit, loop_exit),
    HEDDLE_HOOK(Forget, forget),
    HEDDLE_HOOK(CompareAddresses, compare_addresses),
    HEDDLE_HOOK(OrderAddresses, order_addresses),
    HEDDLE_HOOK(HashAddress, hash_address),
    HEDDLE_HOOK(Pick, pick),
    HEDDLE_HOOK(Pause, pause),
    HEDDLE_HOOK(ArgumentIsUnused, argument_is_unused),
    HEDDLE_HOOK(ResultIsUnused, result_is_unused),
    HEDDLE_HOOK(Uninitialised, uninitialised),
    HEDDLE_HOOK(Unsupported, unsupported),
};
#undef HEDDLE_HOOK

constexpr bool isIndexedByHook() {
  for (std::size_t i = 0; i < std::size(kDeclarations); ++i) {
    if (kDeclarations[i].hook != static_cast<Hook>(i)) return false;
  }
  return true;
}
static_assert(isIndexedByHook());

constexpr StringLiteral kHookAttribute = "heddle-hook";

Function* declare(Module& module, Hook hook) {
  const Declaration& declaration = kDeclarations[static_cast<std::size_t>(hook)];
  Function* function = module.getFunction(declaration.name);
  if (function == nullptr) {
    function = Function::Create(declaration.type(module.getContext()), Function::ExternalLinkage,
                                declaration.name, module);
    function->addFnAttr(kHookAttribute);
    function->addFnAttr(Attribute::NoUnwind);
    function->addFnAttr(Attribute::NoMerge);      // the return address names the source line
    function->addFnAttr(Attribute::NonLazyBind);  // saves a jump through the PLT
  }
  return function;
}

llvm::Value* stateField(Builder& builder, std::size_t field) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Constant* state = module.getOrInsertGlobal(
      "__heddle_state", ArrayType::get(builder.getInt64Ty(), sizeof(abi::State) / 8));
  return builder.CreateConstGEP1_64(builder.getInt8Ty(), state, field);
}

}  // namespace

CallInst* callHook(Builder& builder, Hook hook, ArrayRef<llvm::Value*> arguments) {
  Function* callee = declare(*builder.GetInsertBlock()->getModule(), hook);
  SmallVector<llvm::Value*, 4> widened;
  for (auto [argument, type] : zip_equal(arguments, callee->getFunctionType()->params())) {
    widened.push_back(type->isIntegerTy() ? builder.CreateZExtOrTrunc(argument, type) : argument);
  }
  return builder.CreateCall(callee, widened);
}

void callRuntime(Builder& builder, StringRef symbol) {
  Module& module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(module.getOrInsertFunction(symbol, builder.getVoidTy()))->setDoesNotThrow();
}

bool callsHook(const Instruction& instruction, Hook hook) {
  return callsAnyHook(instruction) && cast<CallInst>(instruction).getCalledFunction()->getName() ==
                                          kDeclarations[static_cast<std::size_t>(hook)].name;
}

bool callsAnyHook(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && callee->isDeclaration() && callee->hasFnAttribute(kHookAttribute);
}

llvm::Value* loadState(Builder& builder, std::size_t field) {
  LoadInst* load = builder.CreateLoad(builder.getInt64Ty(), stateField(builder, field));
  markOwn(load);
  return load;
}

void storeState(Builder& builder, std::size_t field, llvm::Value* value) {
  markOwn(builder.CreateStore(value, stateField(builder, field)));
}

// The input's own nosanitize marks are stripped before any of these is set.
void markOwn(Instruction* instruction) { instruction->setNoSanitizeMetadata(); }

bool isOwn(const Instruction& instruction) {
  return instruction.hasMetadata(LLVMContext::MD_nosanitize);
}

AllocaInst* makeBuffer(Function& function, std::uint64_t size, Align alignment) {
  Builder builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  AllocaInst* buffer = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
  buffer->setAlignment(alignment);
  markOwn(buffer);
  return buffer;
}

void replaceWithUnsupported(Instruction& instruction, const Twine& what) {
  Builder builder(&instruction);
  callHook(builder, Hook::Unsupported, builder.CreateGlobalString(what.str()));
  if (!instruction.use_empty()) {
    instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
  }
  eraseInstruction(instruction);
}

void eraseInstruction(Instruction& instruction) {
  if (auto* invoke = dyn_cast<InvokeInst>(&instruction)) {
    changeToCall(invoke)->eraseFromParent();
  } else if (isa<CallBrInst>(instruction)) {
    changeToUnreachable(&instruction);
  } else {
    instruction.eraseFromParent();
  }
}

llvm::Value* toBits(Builder& builder, llvm::Value* value) {
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  Type* type = value->getType();
  if (type->isPtrOrPtrVectorTy()) value = builder.CreatePtrToInt(value, layout.getIntPtrType(type));
  return builder.CreateBitCast(value, builder.getIntNTy(layout.getTypeSizeInBits(type)));
}

llvm::Value* fromBits(Builder& builder, llvm::Value* bits, Type* type) {
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  bits = builder.CreateZExtOrTrunc(bits, builder.getIntNTy(layout.getTypeSizeInBits(type)));
  if (!type->isPtrOrPtrVectorTy()) return builder.CreateBitCast(bits, type);
  return builder.CreateIntToPtr(builder.CreateBitCast(bits, layout.getIntPtrType(type)), type);
}

}  // namespace heddle::compile
