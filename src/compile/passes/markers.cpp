#include "compile/passes/markers.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr StringLiteral kUninitialised = "heddle.uninitialised.";
constexpr StringLiteral kDivisor = "heddle.divisor.";
constexpr StringLiteral kSubscript = "heddle.subscript.";
constexpr StringLiteral kExtent = "heddle.extent";
constexpr StringLiteral kRequirement = "__heddle_require";

llvm::Value* callPureMarker(Builder& builder, StringRef prefix, Type* type,
                            ArrayRef<llvm::Value*> arguments) {
  std::string name(prefix);
  raw_string_ostream(name) << *type;
  const SmallVector<Type*, 1> parameters(arguments.size(), type);
  FunctionCallee marker = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, FunctionType::get(type, parameters, false));
  auto* function = cast<Function>(marker.getCallee());
  if (!function->willReturn()) {
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
  }
  return builder.CreateCall(marker, arguments);
}

bool callsMarker(const llvm::Value* value, StringRef prefix) {
  const auto* call = dyn_cast<CallInst>(value);
  return call != nullptr && call->getCalledFunction() != nullptr &&
         call->getCalledFunction()->getName().starts_with(prefix);
}

Constant* withoutUndef(Constant* constant) {
  if (isa<UndefValue>(constant)) return Constant::getNullValue(constant->getType());
  if (!isa<ConstantAggregate>(constant)) return constant;
  SmallVector<Constant*> elements;
  for (llvm::Value* element : constant->operands()) {
    elements.push_back(withoutUndef(cast<Constant>(element)));
  }
  if (auto* type = dyn_cast<StructType>(constant->getType())) {
    return ConstantStruct::get(type, elements);
  }
  if (auto* type = dyn_cast<ArrayType>(constant->getType())) {
    return ConstantArray::get(type, elements);
  }
  return ConstantVector::get(elements);
}

// A constant divisor is still hidden only if it may trap, so let the processor meet it.
llvm::Value* revealDivisor(CallInst& marker) {
  llvm::Value* divisor = marker.getArgOperand(0);
  if (!isa<Constant>(divisor)) return divisor;
  Builder builder(&marker);
  const std::uint64_t size = marker.getDataLayout().getTypeAllocSize(divisor->getType());
  AllocaInst* buffer = makeBuffer(*marker.getFunction(), size, Align(16));
  builder.CreateStore(withoutUndef(cast<Constant>(divisor)), buffer, /*isVolatile=*/true);
  return builder.CreateLoad(divisor->getType(), buffer, /*isVolatile=*/true);
}

}  // namespace

llvm::Value* makeUninitialised(Builder& builder, Type* type) {
  return callPureMarker(builder, kUninitialised, type, {});
}

bool isUninitialisedMarker(const llvm::Value* value) { return callsMarker(value, kUninitialised); }

llvm::Value* hideDivisor(Builder& builder, llvm::Value* divisor) {
  return callPureMarker(builder, kDivisor, divisor->getType(), divisor);
}

bool isHiddenDivisor(const llvm::Value* value) { return callsMarker(value, kDivisor); }

llvm::Value* markSubscript(Builder& builder, llvm::Value* index, std::uint64_t count) {
  auto* marker = cast<CallInst>(
      callPureMarker(builder, kSubscript, index->getType(), {index, builder.getInt64(count)}));
  // An await's address is computed before its loop.
  marker->getCalledFunction()->setSpeculatable();
  return marker;
}

bool isSubscriptMarker(const llvm::Value* value) { return callsMarker(value, kSubscript); }

llvm::Value* markExtent(Builder& builder, llvm::Value* pointer, llvm::Value* owner,
                        const Extent& extent) {
  FunctionCallee marker = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      kExtent, FunctionType::get(builder.getPtrTy(), /*isVarArg=*/true));
  cast<Function>(marker.getCallee())->setDoesNotThrow();
  return builder.CreateCall(
      marker, {pointer, owner, builder.getInt8(static_cast<std::uint8_t>(extent.kind)),
               Constant::getNullValue(extent.element), builder.getInt64(extent.size),
               builder.getInt64(extent.sizeOfStruct)});
}

bool isExtentMarker(const llvm::Value* value) { return callsMarker(value, kExtent); }

Extent extentOf(const CallInst& marker) {
  const auto number = [&](unsigned position) {
    return cast<ConstantInt>(marker.getArgOperand(position))->getZExtValue();
  };
  return {static_cast<Extent::Kind>(number(2)), marker.getArgOperand(3)->getType(), number(4),
          number(5)};
}

void removeExtentMarker(CallInst& marker) {
  marker.replaceAllUsesWith(marker.getArgOperand(0));
  marker.eraseFromParent();
}

void markRequirement(Builder& builder, llvm::Value* condition, StringRef message) {
  const FunctionCallee marker = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      kRequirement, builder.getVoidTy(), builder.getInt1Ty(), builder.getPtrTy());
  builder.CreateCall(marker, {condition, builder.CreateGlobalString(message)})->setDoesNotThrow();
}

bool isRequirement(const llvm::Value* value) { return callsMarker(value, kRequirement); }

Instruction* pin(AllocaInst& local) {
  Builder builder(local.getNextNode());
  return builder.CreateCall(
      local.getModule()->getOrInsertFunction("heddle.pin", builder.getVoidTy(), local.getType()),
      &local);
}

void resolveMarkers(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (isUninitialisedMarker(&instruction)) {
      instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
      instruction.eraseFromParent();
    } else if (isHiddenDivisor(&instruction)) {
      instruction.replaceAllUsesWith(revealDivisor(cast<CallInst>(instruction)));
      instruction.eraseFromParent();
    } else {
      for (Use& operand : instruction.operands()) {
        if (isa<UndefValue, ConstantAggregate>(operand)) {
          operand.set(withoutUndef(cast<Constant>(operand)));
        }
      }
    }
  }
}

}  // namespace heddle::compile
