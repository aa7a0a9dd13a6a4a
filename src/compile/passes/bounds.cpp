#include "compile/passes/bounds.hpp"

#include <llvm/Analysis/MemoryBuiltins.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compile/passes/code_kind.hpp"
#include "compile/passes/markers.hpp"
#include "runtime/core/red_zones.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr StringLiteral kAccessed = "heddle-accessed";

// Returns the branch.
Instruction* callIf(llvm::Value* condition, Instruction& before, StringRef hook,
                    ArrayRef<llvm::Value*> arguments) {
  BasicBlock* fork = before.getParent();
  Builder builder(
      SplitBlockAndInsertIfThen(condition, before.getIterator(), /*Unreachable=*/false,
                                MDBuilder(before.getContext()).createUnlikelyBranchWeights()));
  builder.SetCurrentDebugLocation(before.getDebugLoc());
  SmallVector<Type*, 4> parameters;
  for (const llvm::Value* argument : arguments) parameters.push_back(argument->getType());
  CallInst* call = builder.CreateCall(
      before.getModule()->getOrInsertFunction(
          hook, FunctionType::get(builder.getVoidTy(), parameters, /*isVarArg=*/false)),
      arguments);
  call->setDoesNotThrow();
  call->setCannotMerge();
  for (unsigned i = 0; i < arguments.size(); i++) call->addParamAttr(i, Attribute::NoUndef);
  return fork->getTerminator();
}

bool accessesArgument(const CallBase& call, unsigned position) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || position >= callee->arg_size()) return false;
  if (!callee->isDeclaration()) return callee->getAttributes().hasParamAttr(position, kAccessed);
  return position == 0 &&
         (callsHook(call, Hook::AtomicAwait) || callsHook(call, Hook::Count) ||
          any_of(std::array{"pthread_", "sem_", "mtx_", "cnd_"},
                 [&](const char* prefix) { return callee->getName().starts_with(prefix); }));
}

bool handsOn(const User* user) {
  return isa<StoreInst, ReturnInst, MemIntrinsic>(user) ||
         (isa<CallBase>(user) && !isa<IntrinsicInst>(user));
}

struct SubscriptUse {
  Instruction* user;
  bool needsElement;  // otherwise the address may be one past the end
};

// An address is checked where it is used, since a program may form it first and test it later.
void findUses(Instruction& address, bool isInside, SmallVectorImpl<SubscriptUse>& found) {
  for (const Use& use : address.uses()) {
    auto* user = cast<Instruction>(use.getUser());
    if (auto* step = dyn_cast<GetElementPtrInst>(user)) {
      const auto* stride = step->hasIndices() ? dyn_cast<Constant>(step->getOperand(1)) : nullptr;
      if (stride != nullptr && stride->isNullValue()) {
        findUses(*step, isInside || !step->hasAllZeroIndices(), found);
      }
    } else if (isAccess(use) || handsOn(user)) {
      found.push_back({user, isInside || isAccess(use)});
    }
  }
}

void lowerSubscript(CallInst& marker) {
  llvm::Value* index = marker.getArgOperand(0);
  llvm::Value* count = marker.getArgOperand(1);
  for (User* user : marker.users()) {
    auto* step = dyn_cast<GetElementPtrInst>(user);
    if (step == nullptr || !step->getType()->isPointerTy()) continue;
    const std::uint64_t size =
        cast<ConstantInt>(count)->getZExtValue() *
        marker.getDataLayout().getTypeAllocSize(step->getResultElementType());
    SmallVector<SubscriptUse, 4> uses;
    findUses(*step, /*isInside=*/false, uses);
    for (const auto& [place, needsElement] : uses) {
      Builder builder(place);
      guardAccess(
          builder.CreateICmp(needsElement ? CmpInst::ICMP_UGE : CmpInst::ICMP_UGT, index, count),
          *place, "__heddle_bad_subscript",
          {step->getPointerOperand(), builder.getInt64(size), index, count});
    }
  }
  marker.replaceAllUsesWith(index);
  marker.eraseFromParent();
}

void lowerRequirement(CallInst& marker) {
  Builder builder(&marker);
  callIf(builder.CreateNot(marker.getArgOperand(0)), marker, "__heddle_broken_requirement",
         marker.getArgOperand(1));
  marker.eraseFromParent();
}

// The pointer that the address was computed from, if the distance may exceed a red zone. Steps to
// fields and checked subscripts stay inside their object.
llvm::Value* baseOfLeap(llvm::Value* address, const DataLayout& layout) {
  bool varies = false;
  bool strides = false;
  APInt distance(64, 0);
  while (auto* step = dyn_cast<GEPOperator>(address)) {
    const bool isFixed = step->accumulateConstantOffset(layout, distance);
    varies |= !isFixed && any_of(step->indices(), [](const llvm::Value* index) {
      return !isa<Constant>(index) && !isSubscriptMarker(index);
    });
    strides |= isFixed && step->getNumIndices() == 1;
    address = step->getPointerOperand();
  }
  if (varies) return address;
  if (!strides || distance.abs().ult(abi::kSmallestRedZone)) return nullptr;
  std::uint64_t size = 0;
  const bool isInside = isa<GlobalVariable, AllocaInst>(address) &&
                        getObjectSize(address, size, layout, nullptr) && distance.ult(size);
  return isInside ? nullptr : address;
}

struct Leap {
  Instruction* user;
  unsigned operand;
  llvm::Value* base;
};

void checkLeap(const Leap& leap) {
  Builder builder(leap.user);
  llvm::Value* address = leap.user->getOperand(leap.operand);
  llvm::Value* distance = builder.CreateSub(toBits(builder, address), toBits(builder, leap.base));
  llvm::Value* isFar =
      builder.CreateICmpUGE(builder.CreateAdd(distance, builder.getInt64(abi::kSmallestRedZone)),
                            builder.getInt64(2 * abi::kSmallestRedZone));
  guardAccess(isFar, *leap.user, "__heddle_leap", {leap.base, address});
}

}  // namespace

// The access reports an uninitialised address, so the branch need not.
void guardAccess(llvm::Value* condition, Instruction& access, StringRef hook,
                 ArrayRef<llvm::Value*> arguments) {
  markOwn(callIf(condition, access, hook, arguments));
}

bool isAccess(const Use& address) {
  const User* user = address.getUser();
  const unsigned position = address.getOperandNo();
  if (!address->getType()->isPointerTy() || address->getType()->getPointerAddressSpace() != 0) {
    return false;
  }
  if (isa<StoreInst>(user)) return position == StoreInst::getPointerOperandIndex();
  if (isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(user)) return position == 0;
  if (const auto* block = dyn_cast<MemIntrinsic>(user)) {
    const auto* length = dyn_cast<ConstantInt>(block->getLength());
    return position < 2 && length != nullptr && !length->isZero();
  }
  const auto* call = dyn_cast<CallBase>(user);
  return call != nullptr && accessesArgument(*call, position);
}

void markAccessedParameters(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration() || function.isInterposable()) continue;
    SmallPtrSet<const BasicBlock*, 4> seen;
    for (BasicBlock* block = &function.getEntryBlock();
         block != nullptr && seen.insert(block).second; block = block->getSingleSuccessor()) {
      for (Instruction& instruction : *block) {
        for (const Use& operand : instruction.operands()) {
          if (!isAccess(operand)) continue;
          APInt offset(64, 0);
          const auto* parameter = dyn_cast<Argument>(operand->stripAndAccumulateConstantOffsets(
              module.getDataLayout(), offset, /*AllowNonInbounds=*/true));
          if (parameter != nullptr && !offset.isNegative()) {
            function.addParamAttr(parameter->getArgNo(),
                                  Attribute::get(module.getContext(), kAccessed));
          }
        }
      }
    }
  }
}

void instrumentBounds(Function& function) {
  const bool checksLeaps = kindOf(function) == CodeKind::Unoptimised;
  SmallVector<CallInst*> markers;
  SmallVector<Leap> leaps;
  for (Instruction& instruction : instructions(function)) {
    if (isSubscriptMarker(&instruction) || isRequirement(&instruction)) {
      markers.push_back(cast<CallInst>(&instruction));
    }
    if (!checksLeaps || isOwn(instruction)) continue;
    for (const Use& operand : instruction.operands()) {
      if (!isa<GEPOperator>(operand) || !isAccess(operand)) continue;
      if (llvm::Value* base = baseOfLeap(operand, function.getDataLayout())) {
        leaps.push_back({&instruction, operand.getOperandNo(), base});
      }
    }
  }
  for (CallInst* marker : markers)
    (isRequirement(marker) ? lowerRequirement : lowerSubscript)(*marker);
  for (const Leap& leap : leaps) checkLeap(leap);
}

}  // namespace heddle::compile
