#include "compile/passes/subscripts.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "compile/libraries/cxx_containers.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/field_calls.hpp"
#include "compile/passes/markers.hpp"

namespace heddle::compile {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

// Clang takes one step with each getelementptr: to a field, to an element, or along a pointer.
template <typename Aggregate>
Aggregate* stepsInto(const llvm::Value* address) {
  const auto* step = dyn_cast<GEPOperator>(address);
  if (step == nullptr || step->getNumIndices() != 2 || !match(step->getOperand(1), m_Zero()) ||
      !step->getOperand(2)->getType()->isIntegerTy()) {
    return nullptr;
  }
  return dyn_cast<Aggregate>(step->getSourceElementType());
}

unsigned fieldOf(const llvm::Value* address) {
  return cast<ConstantInt>(cast<User>(address)->getOperand(2))->getZExtValue();
}

bool isField(const llvm::Value* address, const ArrayType* array) {
  const auto* record = stepsInto<StructType>(address);
  return record != nullptr && record->getElementType(fieldOf(address)) == array;
}

// Steps to a variable's first field or element leave no trace, since they add nothing.
bool startsWith(const llvm::Value* address, const ArrayType* array) {
  const auto* global = dyn_cast<GlobalVariable>(address);
  const auto* local = dyn_cast<AllocaInst>(address);
  Type* type = global != nullptr  ? global->getValueType()
               : local != nullptr ? local->getAllocatedType()
                                  : nullptr;
  while (type != nullptr && type != array && type->isAggregateType()) {
    type = type->getNumContainedTypes() != 0 ? type->getContainedType(0) : nullptr;
  }
  return type == array;
}

// An array of no or one element at the end of a struct stands for one of any length.
bool hasKnownLength(const llvm::Value* address, const ArrayType* array) {
  if (array->getNumElements() != 1) return array->getNumElements() != 0;
  if (!isField(address, array)) return startsWith(address, array);
  const ArrayRef<Type*> later =
      stepsInto<StructType>(address)->elements().drop_front(fieldOf(address) + 1);
  const auto mayBePadding = [](const Type* type) {
    return (type->isArrayTy() ? type->getArrayElementType() : type)->isIntegerTy(8);
  };
  return later.size() > 1 || (later.size() == 1 && !mayBePadding(later.front()));
}

ArrayType* checkedArray(const llvm::Value* element) {
  auto* array = stepsInto<ArrayType>(element);
  return array != nullptr && hasKnownLength(cast<User>(element)->getOperand(0), array) ? array
                                                                                       : nullptr;
}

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

// The array, if `element` is the address of an element of a field. Rows of a larger array do not
// count, since many programs walk or clear such an array from its first element.
ArrayType* fieldWith(const llvm::Value* element) {
  ArrayType* array = checkedArray(element);
  return array != nullptr && isField(cast<User>(element)->getOperand(0), array) ? array : nullptr;
}

// The array, if `address` is that of a later field of a global. The step from there to the first
// element leaves no trace.
ArrayType* fieldOfGlobal(const llvm::Value* address) {
  const auto* record = isa<Constant>(address) ? stepsInto<StructType>(address) : nullptr;
  auto* array =
      record != nullptr ? dyn_cast<ArrayType>(record->getElementType(fieldOf(address))) : nullptr;
  return array != nullptr && hasKnownLength(address, array) ? array : nullptr;
}

// In a global, a struct's address is also that of its first field. Returns such a field if it is an
// array that `matches`.
ArrayType* firstField(const llvm::Value* address, function_ref<bool(ArrayType*)> matches) {
  const auto* global = dyn_cast<GlobalVariable>(address);
  const auto* step = isa<Constant>(address) ? dyn_cast<GEPOperator>(address) : nullptr;
  Type* type = global != nullptr ? global->getValueType()
               : step != nullptr ? step->getResultElementType()
                                 : nullptr;
  while (type != nullptr && type->isAggregateType() && type->getNumContainedTypes() != 0) {
    Type* first = type->getContainedType(0);
    if (const auto* record = dyn_cast<StructType>(type)) {
      // A union's type shows just one member, and an initialiser's may split an array.
      if (!record->hasName() || record->getName().starts_with("union.")) return nullptr;
      auto* array = dyn_cast<ArrayType>(first);
      if (array != nullptr && array->getNumElements() > 1 && matches(array)) return array;
    }
    type = first;
  }
  return nullptr;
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

llvm::Value* roomAt(Builder& builder, llvm::Value* address, const llvm::Value* length) {
  const DataLayout& layout = builder.GetInsertBlock()->getDataLayout();
  if (const ArrayType* array = fieldWith(address)) {
    const std::uint64_t elementSize = layout.getTypeAllocSize(array->getElementType());
    // The check of the subscript covers the assignment of one element.
    const auto* fixed = dyn_cast_or_null<ConstantInt>(length);
    if (fixed != nullptr && fixed->getZExtValue() <= elementSize) return nullptr;
    llvm::Value* left = builder.CreateSub(
        builder.getInt64(array->getNumElements()),
        builder.CreateSExtOrTrunc(cast<User>(address)->getOperand(2), builder.getInt64Ty()));
    return builder.CreateMul(left, builder.getInt64(elementSize));
  }
  // In a global, `s.a` looks like `&s.a`, from which a program may clear several fields on purpose.
  // It would do that with a constant length.
  ArrayType* array = fieldOfGlobal(address);
  if (array == nullptr || isa_and_nonnull<Constant>(length)) return nullptr;
  return builder.getInt64(layout.getTypeAllocSize(array));
}

llvm::Value* sizeOfFirstField(Builder& builder, const llvm::Value* address,
                              function_ref<bool(ArrayType*)> matches) {
  ArrayType* array = firstField(address, matches);
  if (array == nullptr) return nullptr;
  return builder.getInt64(builder.GetInsertBlock()->getDataLayout().getTypeAllocSize(array));
}

void markSubscripts(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* call = dyn_cast<CallInst>(&instruction)) lowerFieldOperation(*call);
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
}

}  // namespace heddle::compile
