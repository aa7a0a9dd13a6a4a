#include "compile/passes/subscripts.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "compile/libraries/cxx_containers.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/fields.hpp"
#include "compile/passes/markers.hpp"

namespace heddle::compile {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// A constant subscript of a global is part of an operand. One that may be wrong needs an
// instruction of its own.
void expandIfSuspect(Use& operand) {
  auto* constant = dyn_cast<ConstantExpr>(operand);
  if (constant == nullptr || !isa<GEPOperator>(constant)) return;
  const auto isSuspect = [](const llvm::Value* address) {
    for (; isa<GEPOperator>(address); address = cast<User>(address)->getOperand(0)) {
      const ArrayType* array = checkedArray(address);
      const auto* index =
          array != nullptr ? dyn_cast<ConstantInt>(cast<User>(address)->getOperand(2)) : nullptr;
      if (index != nullptr && index->uge(array->getNumElements())) return true;
    }
    return false;
  };
  if (!isSuspect(constant)) return;
  auto* user = cast<Instruction>(operand.getUser());
  Instruction* step = constant->getAsInstruction();
  step->insertBefore(user->getIterator());
  step->setDebugLoc(user->getDebugLoc());
  operand.set(step);
  expandIfSuspect(step->getOperandUse(0));
}

void markIndex(GetElementPtrInst& step, std::uint64_t count) {
  Use& index = step.getOperandUse(step.getNumIndices());
  if (const auto* fixed = dyn_cast<ConstantInt>(index); fixed && !fixed->uge(count)) return;
  Builder builder(&step);
  index.set(markSubscript(builder, builder.CreateSExtOrTrunc(index, builder.getInt64Ty()), count));
}

// The value of a local that is assigned just once, or else the argument.
llvm::Value* throughLocal(llvm::Value* value) {
  auto* load = dyn_cast<LoadInst>(value);
  auto* local = load != nullptr ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
  if (local == nullptr) return value;
  llvm::Value* assigned = nullptr;
  for (User* user : local->users()) {
    if (isa<LoadInst, LifetimeIntrinsic>(user)) continue;
    auto* store = dyn_cast<StoreInst>(user);
    if (store == nullptr || store->getValueOperand() == local || assigned != nullptr) return value;
    assigned = store->getValueOperand();
  }
  return assigned != nullptr ? assigned : value;
}

// The field, if it is an array of `element` and `address` is that of its first element.
ArrayType* fieldStartingAt(const llvm::Value* address, const Type* element) {
  const auto fits = [&](ArrayType* array) { return array->getElementType() == element; };
  if (ArrayType* array = fieldWith(address); array != nullptr && fits(array)) {
    return cast<GEPOperator>(address)->hasAllZeroIndices() ? array : nullptr;
  }
  if (ArrayType* array = fieldOfGlobal(address)) return fits(array) ? array : nullptr;
  // Any object may be walked as bytes.
  return element->isIntegerTy(8) ? nullptr : firstField(address, fits);
}

// `p[i]` or `*(p + i)`, where p is a field's first element. To step back is to look for the
// enclosing struct.
void markPointerStep(GetElementPtrInst& step) {
  if (step.getNumIndices() != 1 || !step.getOperand(1)->getType()->isIntegerTy() ||
      isa<Constant>(step.getOperand(1)) || match(step.getOperand(1), m_Neg(m_Value()))) {
    return;
  }
  if (const ArrayType* array =
          fieldStartingAt(throughLocal(step.getPointerOperand()), step.getSourceElementType())) {
    markIndex(step, array->getNumElements());
  }
}

}  // namespace

void markSubscripts(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* call = dyn_cast<CallInst>(&instruction)) lowerFieldOverload(*call);
  }
  // An optimiser chooses any type that gives the right offset.
  if (function.isDeclaration() || kindOf(function) == CodeKind::Optimised) return;
  checkContainerAccess(function);
  for (Instruction& instruction : instructions(function)) {
    if (isa<PHINode>(instruction)) continue;
    for (Use& operand : instruction.operands()) expandIfSuspect(operand);
  }
  for (Instruction& instruction : instructions(function)) {
    if (auto* call = dyn_cast<CallBase>(&instruction)) checkFieldCall(*call);
    auto* step = dyn_cast<GetElementPtrInst>(&instruction);
    if (step == nullptr) continue;
    if (const ArrayType* array = checkedArray(step)) {
      markIndex(*step, array->getNumElements());
    } else {
      markPointerStep(*step);
    }
  }
  markFieldPointers(function);
}

}  // namespace heddle::compile
