#include "compile/passes/time_branches.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "compile/passes/effects.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr std::size_t kMaxArm = 12;

bool isWord(const llvm::Value* value) {
  Type* type = value->getType();
  return (type->isIntegerTy() || type->isFloatingPointTy()) && type->getPrimitiveSizeInBits() <= 64;
}

// With all its arguments 0, it does nothing.
bool isPlainSleep(const Instruction& instruction) {
  return isa<CallInst>(instruction) && hintOf(instruction) == Hint::Sleep &&
         instruction.use_empty() && all_of(cast<CallInst>(instruction).args(), isWord);
}

// It reads none of the program's variables.
bool onlyYieldsOrPrints(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !call->use_empty()) return false;
  return hintOf(*callee) == Hint::Yield ||
         (callee->isDeclaration() && is_contained({"puts", "printf"}, callee->getName()) &&
          all_of(call->args(), [](const llvm::Value* argument) {
            const auto* text = dyn_cast<GlobalVariable>(argument);
            return isWord(argument) || (text != nullptr && text->isConstant());
          }));
}

bool isHarmless(const Instruction& instruction) {
  return isPure(instruction) && !isa<PHINode>(instruction) &&
         isSafeToSpeculativelyExecute(&instruction);
}

// Where this way goes on after an arm that can be flattened, or else the block itself.
BasicBlock* afterArm(BasicBlock* block) {
  const bool isArm = block->getSinglePredecessor() != nullptr &&
                     isa<BranchInst>(block->getTerminator()) &&
                     block->getSingleSuccessor() != nullptr && block->size() <= kMaxArm &&
                     all_of(drop_end(*block), [](const Instruction& instruction) {
                       return isHarmless(instruction) || onlyPausesOrPrints(instruction);
                     });
  return isArm ? block->getSingleSuccessor() : block;
}

void hoist(BasicBlock& arm, BranchInst& branch) {
  const bool isFirst = &arm == branch.getSuccessor(0);
  for (Instruction& instruction : make_early_inc_range(drop_end(arm))) {
    if (onlyYieldsOrPrints(instruction)) continue;
    instruction.moveBefore(branch.getIterator());
    if (!isPlainSleep(instruction)) continue;
    Builder builder(&instruction);
    for (Use& length : cast<CallInst>(instruction).args()) {
      llvm::Value* none = Constant::getNullValue(length->getType());
      length = builder.CreateSelect(branch.getCondition(), isFirst ? length.get() : none,
                                    isFirst ? none : length.get());
    }
  }
}

}  // namespace

bool onlyPausesOrPrints(const Instruction& instruction) {
  return isPlainSleep(instruction) || onlyYieldsOrPrints(instruction);
}

bool flattenArms(BranchInst& branch) {
  BasicBlock* const ways[] = {branch.getSuccessor(0), branch.getSuccessor(1)};
  BasicBlock* join = afterArm(ways[0]);
  if (join != afterArm(ways[1]) || ways[0] == ways[1] || join == branch.getParent() ||
      !all_of(make_pointer_range(join->phis()), isWord)) {
    return false;
  }
  for (BasicBlock* way : ways) {
    if (way != join) hoist(*way, branch);
  }
  BasicBlock* first = ways[0] != join ? ways[0] : branch.getParent();
  BasicBlock* second = ways[1] != join ? ways[1] : branch.getParent();
  Builder builder(&branch);
  for (PHINode& phi : join->phis()) {
    llvm::Value* chosen =
        builder.CreateSelect(branch.getCondition(), phi.getIncomingValueForBlock(first),
                             phi.getIncomingValueForBlock(second));
    phi.setIncomingValueForBlock(first, chosen);
    phi.setIncomingValueForBlock(second, chosen);
  }
  return true;
}

}  // namespace heddle::compile
