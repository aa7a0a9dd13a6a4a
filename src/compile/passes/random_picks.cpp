#include "compile/passes/random_picks.hpp"

#include <llvm/IR/InstIterator.h>

#include "compile/libraries/random_sources.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

using abi::RandomSource;

std::optional<RandomSource> sourceOf(const llvm::Value* value) {
  while (isa<CastInst>(value) && value->hasOneUse()) value = cast<CastInst>(value)->getOperand(0);
  const auto* call = dyn_cast<CallBase>(value);
  if (call == nullptr || !call->hasOneUse() || call->getCalledFunction() == nullptr) return {};
  return randomSourceOf(*call->getCalledFunction());
}

// How many results the operation has, or null.
llvm::Value* countOf(BinaryOperator& operation) {
  llvm::Value* second = operation.getOperand(1);
  if (operation.getOpcode() == Instruction::URem || operation.getOpcode() == Instruction::SRem)
    return second;
  const auto* mask = dyn_cast<ConstantInt>(second);
  if (operation.getOpcode() != Instruction::And || mask == nullptr || !mask->getValue().isMask())
    return nullptr;
  return ConstantInt::get(mask->getType(), mask->getValue() + 1);
}

void replaceByPick(Instruction& pick, llvm::Value* count, RandomSource source) {
  if (!pick.getType()->isIntegerTy() || pick.getType()->getIntegerBitWidth() > 64) return;
  SmallVector<Use*> uses(make_pointer_range(pick.uses()));
  Builder builder(pick.getContext());
  builder.SetInsertPoint(*pick.getInsertionPointAfterDef());
  builder.SetCurrentDebugLocation(pick.getDebugLoc());
  llvm::Value* chosen = builder.CreateTrunc(
      callHook(builder, Hook::Pick,
               {&pick, count, builder.getInt32(static_cast<std::uint32_t>(source))}),
      pick.getType());
  for (Use* use : uses) use->set(chosen);
}

}  // namespace

void markLibraryPicks(Module& module) {
  for (Function& function : module) {
    if (!isLibraryPick(function)) continue;
    for (User* user : function.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call == nullptr || call->getCalledFunction() != &function) continue;
      const auto* invoke = dyn_cast<InvokeInst>(call);
      const bool hasRoomAfter =
          invoke == nullptr || (invoke->getNormalDest()->getSinglePredecessor() != nullptr &&
                                invoke->getNormalDest()->phis().empty());
      if (hasRoomAfter) replaceByPick(*call, call->getArgOperand(0), RandomSource::System);
    }
  }
}

void markRemainderPicks(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* operation = dyn_cast<BinaryOperator>(&instruction);
    llvm::Value* count = operation != nullptr ? countOf(*operation) : nullptr;
    if (count == nullptr) continue;
    if (const std::optional<RandomSource> source = sourceOf(operation->getOperand(0)))
      replaceByPick(*operation, count, *source);
  }
}

}  // namespace heddle::compile
