#include "compile/passes/definedness.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compile/passes/effects.hpp"
#include "compile/passes/markers.hpp"
#include "compile/passes/mask_rules.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr std::size_t kReturnMask = offsetof(abi::State, returnMask);

bool isScalar(const Type* type) { return type->isIntOrPtrTy() || type->isFloatingPointTy(); }

// Library functions return defined values, and leave State::returnMask alone.
bool mayReturnMask(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr || !isScalar(call->getType()) || call->isInlineAsm()) return false;
  return call->getCalledFunction() == nullptr || !call->getCalledFunction()->isDeclaration();
}

llvm::Value* receiveMask(CallBase& call) {
  Builder builder(&call);
  storeState(builder, kReturnMask, builder.getInt64(0));
  if (auto* invoke = dyn_cast<InvokeInst>(&call)) {
    builder.SetInsertPoint(invoke->getNormalDest()->getFirstInsertionPt());
  } else {
    builder.SetInsertPoint(call.getNextNode());
  }
  return loadState(builder, kReturnMask);
}

bool isZero(const llvm::Value* mask) {
  const auto* constant = dyn_cast<Constant>(mask);
  return constant != nullptr && constant->isNullValue();
}

}  // namespace

void separateContinuation(InvokeInst& invoke) {
  BasicBlock* next = invoke.getNormalDest();
  if (next->getSinglePredecessor() != nullptr && next->phis().empty()) return;
  BasicBlock* between = BasicBlock::Create(invoke.getContext(), "", invoke.getFunction(), next);
  BranchInst::Create(next, between)->setDebugLoc(invoke.getDebugLoc());
  next->replacePhiUsesWith(invoke.getParent(), between);
  invoke.setNormalDest(between);
}

Definedness::Definedness(Function& function) : function_(function), kind_(kindOf(function)) {
  for (Instruction& instruction : instructions(function)) {
    if (!isOwn(instruction)) collectDemands(instruction);
  }
}

void Definedness::collectDemands(Instruction& instruction) {
  if (auto* exit = dyn_cast<ReturnInst>(&instruction)) {
    llvm::Value* result = exit->getReturnValue();
    if (result == nullptr || !isScalar(result->getType())) return;
    Builder builder(exit);
    storeState(builder, kReturnMask, builder.getInt64(0));
    demands_.push_back({exit->getPrevNode(), result, 0});
  } else if (isJump(instruction)) {
    if (!isa<BasicBlock>(instruction.getOperand(0))) {
      require(&instruction, instruction.getOperand(0));
    }
  } else if (instruction.isIntDivRem()) {
    require(&instruction, instruction.getOperand(1));
  } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
    if (call->isIndirectCall()) require(call, call->getCalledOperand());
    if (call->getIntrinsicID() != Intrinsic::not_intrinsic) return;
    for (const Use& argument : call->args()) {
      if (call->paramHasAttr(argument.getOperandNo(), Attribute::NoUndef)) require(call, argument);
    }
  }
}

void Definedness::setMask(llvm::Value* value, llvm::Value* mask) { masks_[value] = mask; }

void Definedness::passMask(CallInst* hook, unsigned index, llvm::Value* value) {
  demands_.push_back({hook, value, index});
}

void Definedness::require(Instruction* user, llvm::Value* value) {
  if (kind_ == CodeKind::Unoptimised) demands_.push_back({user, value, kCheck});
}

void Definedness::findSuspects() {
  SmallVector<llvm::Value*, 64> pending;
  const auto suspect = [&](llvm::Value* value) {
    if (suspects_.insert(value).second) pending.push_back(value);
  };
  for (Instruction& instruction : instructions(function_)) {
    const bool usesUndef = any_of(instruction.operands(), [&](llvm::Value* operand) {
      return isa<Constant>(operand) && !isZero(maskOf(operand));
    });
    if (masks_.contains(&instruction) || isUninitialisedMarker(&instruction) ||
        mayReturnMask(instruction) || (usesUndef && passesMaskOn(instruction, kind_))) {
      suspect(&instruction);
    }
  }
  while (!pending.empty()) {
    for (User* user : pending.pop_back_val()->users()) {
      if (passesMaskOn(*cast<Instruction>(user), kind_)) suspect(user);
    }
  }
}

DenseSet<llvm::Value*> Definedness::findNeeded() const {
  DenseSet<llvm::Value*> needed;
  SmallVector<llvm::Value*, 64> pending;
  for (const Demand& demand : demands_) pending.push_back(demand.value);
  while (!pending.empty()) {
    llvm::Value* value = pending.pop_back_val();
    if (!suspects_.contains(value) || masks_.contains(value) || !needed.insert(value).second) {
      continue;
    }
    auto* instruction = cast<Instruction>(value);
    if (passesMaskOn(*instruction, kind_)) append_range(pending, instruction->operand_values());
  }
  return needed;
}

void Definedness::emitMasks(const DenseSet<llvm::Value*>& needed) {
  SmallVector<Instruction*, 64> definitionsFirst;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function_)) {
    for (Instruction& instruction : *block) {
      if (needed.contains(&instruction)) definitionsFirst.push_back(&instruction);
    }
  }
  SmallVector<PHINode*> phis;
  for (Instruction* instruction : definitionsFirst) {
    Builder builder(instruction);
    llvm::Value* mask = nullptr;
    if (auto* phi = dyn_cast<PHINode>(instruction)) {
      mask = builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues());
      phis.push_back(phi);
    } else if (isUninitialisedMarker(instruction)) {
      mask = builder.getInt64(fullMask(instruction->getType(), function_.getDataLayout()));
    } else if (mayReturnMask(*instruction)) {
      if (auto* invoke = dyn_cast<InvokeInst>(instruction)) separateContinuation(*invoke);
      mask = receiveMask(cast<CallBase>(*instruction));
    } else {
      mask = computeMask(*instruction, [this](llvm::Value* operand) { return maskOf(operand); });
    }
    masks_[instruction] = mask;
  }
  for (PHINode* phi : phis) {
    for (const Use& incoming : phi->incoming_values()) {
      cast<PHINode>(masks_[phi])->addIncoming(maskOf(incoming), phi->getIncomingBlock(incoming));
    }
  }
}

llvm::Value* Definedness::maskOf(llvm::Value* value) const {
  if (llvm::Value* known = masks_.lookup(value)) return known;
  const bool undefined =
      isa<UndefValue>(value) && !isa<PoisonValue>(value) && kind_ == CodeKind::Unoptimised;
  return ConstantInt::get(Type::getInt64Ty(value->getContext()),
                          undefined ? fullMask(value->getType(), function_.getDataLayout()) : 0);
}

void Definedness::emitCheck(Instruction* user, llvm::Value* mask) {
  Builder builder(user);
  llvm::Value* undefined = builder.CreateIsNotNull(builder.CreateAnd(mask, 1));
  if (isZero(undefined)) return;
  Instruction* end =
      SplitBlockAndInsertIfThen(undefined, user->getIterator(), /*Unreachable=*/true,
                                MDBuilder(user->getContext()).createUnlikelyBranchWeights());
  end->getParent()->moveAfter(&function_.back());
  builder.SetInsertPoint(end);
  builder.SetCurrentDebugLocation(user->getDebugLoc());
  callHook(builder, Hook::Uninitialised);
}

void Definedness::finish() {
  findSuspects();
  emitMasks(findNeeded());

  // One check of a mask is enough in a block. Checks split blocks, so choose them first.
  DenseMap<std::pair<BasicBlock*, llvm::Value*>, std::size_t> indexOf;
  SmallVector<std::pair<Instruction*, llvm::Value*>> checks;
  for (const Demand& demand : demands_) {
    llvm::Value* mask = maskOf(demand.value);
    if (demand.index != kCheck) {
      demand.user->setOperand(demand.index, mask);
    } else if (!isZero(mask)) {
      const auto [entry, isNew] =
          indexOf.try_emplace({demand.user->getParent(), mask}, checks.size());
      if (isNew) checks.emplace_back(demand.user, mask);
      Instruction*& earliest = checks[entry->second].first;
      if (demand.user->comesBefore(earliest)) earliest = demand.user;
    }
  }
  for (const auto& [user, mask] : checks) emitCheck(user, mask);
}

}  // namespace heddle::compile
