#include "compile/passes/simplify.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compile/debug_variables.hpp"
#include "compile/passes/effects.hpp"
#include "compile/passes/markers.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

llvm::Value* simplerValue(Instruction& instruction, const SimplifyQuery& query) {
  if (isHiddenDivisor(&instruction)) {
    auto* divisor = dyn_cast<ConstantInt>(instruction.getOperand(0));
    return divisor != nullptr && !divisor->isZero() && !divisor->isMinusOne() ? divisor : nullptr;
  }
  if (isSubscriptMarker(&instruction)) {
    auto* index = dyn_cast<ConstantInt>(instruction.getOperand(0));
    const std::uint64_t count = cast<ConstantInt>(instruction.getOperand(1))->getZExtValue();
    return index != nullptr && !index->uge(count) ? index : nullptr;
  }
  if (auto* load = dyn_cast<LoadInst>(&instruction)) {
    if (!load->isSimple() || !readsConstant(*load)) return nullptr;
    auto* address = dyn_cast<Constant>(load->getPointerOperand());
    return address != nullptr ? ConstantFoldLoadFromConstPtr(address, load->getType(), query.DL)
                              : nullptr;
  }
  if (!isPure(instruction)) return nullptr;
  llvm::Value* simpler = simplifyInstruction(&instruction, query);
  // Poison stands for an operation such as an oversized shift. Let the processor do it.
  return isa_and_nonnull<PoisonValue>(simpler) ? nullptr : simpler;
}

bool foldValues(Function& function) {
  const SimplifyQuery query = SimplifyQuery(function.getDataLayout()).getWithoutUndef();
  bool changed = false;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
    for (Instruction& instruction : make_early_inc_range(*block)) {
      llvm::Value* simpler = simplerValue(instruction, query);
      if (simpler == nullptr || simpler == &instruction) continue;
      instruction.replaceAllUsesWith(simpler);
      instruction.eraseFromParent();
      changed = true;
    }
  }
  return changed;
}

bool foldJumps(Function& function) {
  bool changed = false;
  for (BasicBlock& block : function) {
    Instruction* last = block.getTerminator();
    if (auto* invoke = dyn_cast<InvokeInst>(last); invoke != nullptr && invoke->doesNotThrow()) {
      changeToCall(invoke);
      changed = true;
    } else if (isJump(*last) && isa<ConstantInt>(last->getOperand(0))) {
      changed |= ConstantFoldTerminator(&block);
    }
  }
  changed |= EliminateUnreachableBlocks(function);
  for (BasicBlock& block : make_early_inc_range(function)) {
    changed |= MergeBlockIntoPredecessor(&block);
  }
  return changed;
}

bool mayTrap(const Instruction& instruction) {
  if (instruction.isIntDivRem()) return !isa<ConstantInt>(instruction.getOperand(1));
  return isRequirement(&instruction) &&
         instruction.getOperand(0) != ConstantInt::getTrue(instruction.getContext());
}

}  // namespace

void simplify(Function& function) {
  foldJumps(function);
  while (foldValues(function) && foldJumps(function)) {
  }
  removeDeadValues(function);
}

void removeDeadValues(Function& function) {
  SmallPtrSet<Instruction*, 32> live;
  SmallVector<Instruction*, 64> pending;
  SmallVector<Instruction*, 64> pure;
  for (Instruction& instruction : instructions(function)) {
    (isPure(instruction) && !mayTrap(instruction) ? pure : pending).push_back(&instruction);
  }
  live.insert_range(pending);
  while (!pending.empty()) {
    for (llvm::Value* operand : pending.pop_back_val()->operands()) {
      auto* source = dyn_cast<Instruction>(operand);
      if (source != nullptr && live.insert(source).second) pending.push_back(source);
    }
  }
  erase_if(pure, [&](Instruction* instruction) { return live.contains(instruction); });
  // A debugger can still work out a variable that the program only computes.
  if (keepsVariables(*function.getParent())) {
    for (Instruction* dead : reverse(pure)) salvageDebugInfo(*dead);
  }
  for (Instruction* dead : pure) dead->dropAllReferences();
  for (Instruction* dead : pure) dead->eraseFromParent();
}

}  // namespace heddle::compile
