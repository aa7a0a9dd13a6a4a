#include "compile/passes/fields.hpp"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/PatternMatch.h>

#include "compile/libraries/cxx_containers.hpp"
#include "compile/passes/field_calls.hpp"
#include "compile/passes/variables.hpp"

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

bool holdsBytes(ArrayType* array) { return array->getElementType()->isIntegerTy(8); }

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
  ArrayType* array = isa_and_nonnull<Constant>(length) ? nullptr : fieldOfGlobal(address);
  // A function for strings can only mean the field, never the struct that starts with it.
  if (array == nullptr && length == nullptr) array = firstField(address, holdsBytes);
  return array != nullptr ? builder.getInt64(layout.getTypeAllocSize(array)) : nullptr;
}

// The array that `matches` and starts at this address in a global.
ArrayType* anyFieldOfGlobal(const llvm::Value* address, function_ref<bool(ArrayType*)> matches) {
  ArrayType* array = fieldOfGlobal(address);
  return array != nullptr && matches(array) ? array : firstField(address, matches);
}

const DIType* withoutAliases(const DIType* type) {
  while (isa_and_nonnull<DIDerivedType>(type) &&
         is_contained({dwarf::DW_TAG_typedef, dwarf::DW_TAG_const_type, dwarf::DW_TAG_volatile_type,
                       dwarf::DW_TAG_restrict_type, dwarf::DW_TAG_atomic_type},
                      type->getTag())) {
    type = cast<DIDerivedType>(type)->getBaseType();
  }
  return type;
}

// The size of what the variable or parameter that receives this operand is declared to point to, or
// 0. Clang stores each parameter in a variable.
std::uint64_t declaredPointeeSize(const Use& use) {
  if (const auto* call = dyn_cast<CallBase>(use.getUser())) {
    const Function* callee = call->getCalledFunction();
    if (callee == nullptr || use.getOperandNo() >= callee->arg_size()) return 0;
    const Argument* parameter = callee->getArg(use.getOperandNo());
    return parameter->hasOneUse() && isa<StoreInst>(parameter->user_back())
               ? declaredPointeeSize(*parameter->use_begin())
               : 0;
  }
  auto* store = dyn_cast<StoreInst>(use.getUser());
  if (store == nullptr || !isa<AllocaInst>(store->getPointerOperand())) return 0;
  const auto* variable = cast_or_null<DIVariable>(
      cast<AllocaInst>(store->getPointerOperand())->getMetadata(kVariableMetadata));
  const DIType* type = variable != nullptr ? withoutAliases(variable->getType()) : nullptr;
  if (type == nullptr || type->getTag() != dwarf::DW_TAG_pointer_type) return 0;
  const DIType* pointee = withoutAliases(cast<DIDerivedType>(type)->getBaseType());
  return pointee != nullptr ? pointee->getSizeInBits() / 8 : 0;
}

// Whether the pointer goes where the checks of subscripts and of library calls cannot see it.
bool leadsOn(const Use& use) {
  const User* user = use.getUser();
  if (const auto* call = dyn_cast<CallBase>(user))
    return call->getCalledFunction() != nullptr && !call->getCalledFunction()->isDeclaration();
  if (isa<StoreInst>(user)) return use.getOperandNo() == 0;
  const auto* step = dyn_cast<GetElementPtrInst>(user);
  return isa<ReturnInst>(user) || (step != nullptr && step->getNumIndices() == 1);
}

void markFieldPointer(Use& use) {
  auto* user = cast<Instruction>(use.getUser());
  const DataLayout& layout = user->getDataLayout();
  llvm::Value* owner = use;
  Extent extent{.kind = Extent::Kind::Array, .element = nullptr};
  ArrayType* array = fieldWith(use);
  if (array != nullptr) {
    owner = cast<User>(use)->getOperand(0);
    if (fieldOf(owner) == 0)
      extent.sizeOfStruct = layout.getTypeAllocSize(stepsInto<StructType>(owner));
  } else if (user->getFunction()->getName().starts_with("_ZNSt14__array_traitsI")) {
    // Some releases of libstdc++ reach the field of a std::array through a reference to it.
    array = checkedArray(use);
    if (array != nullptr) owner = cast<User>(use)->getOperand(0);
  } else if (isa<Constant>(use)) {
    // The address may also be that of the struct, or of several fields. Its new type tells.
    array = anyFieldOfGlobal(use, [&](ArrayType* candidate) {
      return layout.getTypeAllocSize(candidate->getElementType()) == declaredPointeeSize(use);
    });
    if (array != nullptr && array != fieldOfGlobal(use) && holdsBytes(array))
      extent.kind = Extent::Kind::ArrayOrStruct;
  }
  if (array == nullptr) return;
  extent.element = array->getElementType();
  extent.size = layout.getTypeAllocSize(array);
  if (extent.size == 0) return;
  Builder builder(user);
  use.set(markExtent(builder, use, owner, extent));
}

}  // namespace

ArrayType* checkedArray(const llvm::Value* element) {
  auto* array = stepsInto<ArrayType>(element);
  return array != nullptr && hasKnownLength(cast<User>(element)->getOperand(0), array) ? array
                                                                                       : nullptr;
}

ArrayType* fieldWith(const llvm::Value* element) {
  ArrayType* array = checkedArray(element);
  return array != nullptr && isField(cast<User>(element)->getOperand(0), array) ? array : nullptr;
}

ArrayType* fieldOfGlobal(const llvm::Value* address) {
  const auto* record = isa<Constant>(address) ? stepsInto<StructType>(address) : nullptr;
  auto* array =
      record != nullptr ? dyn_cast<ArrayType>(record->getElementType(fieldOf(address))) : nullptr;
  return array != nullptr && hasKnownLength(address, array) ? array : nullptr;
}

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

// The overload's name has the size of the target's elements, or 0 if it was given a `void*`. Its
// second argument is the size of the part of an object that the target lies in.
void lowerFieldOverload(CallInst& call) {
  StringRef name = call.getCalledOperand()->getName();
  std::uint64_t elementSize = 0;
  if (!name.consume_front("__heddle_field_") || name.consumeInteger(10, elementSize)) return;
  SmallVector<llvm::Value*> arguments(call.args());
  llvm::Value* room = arguments[1];
  arguments.erase(arguments.begin() + 1);
  llvm::Value* target = arguments[0];
  llvm::Value* length = arguments[name.starts_with("mem") ? 2 : 1];

  const DataLayout& layout = call.getDataLayout();
  const auto isTarget = [&](ArrayType* array) {
    return match(room, m_SpecificInt(layout.getTypeAllocSize(array).getFixedValue()));
  };
  Builder builder(&call);
  // As in roomAt, `&s.a` with a constant length may cover several fields on purpose.
  if (const ArrayType* array = anyFieldOfGlobal(target, isTarget);
      array != nullptr &&
      (!isa<Constant>(length) || layout.getTypeAllocSize(array->getElementType()) == elementSize)) {
    markRequirement(builder, builder.CreateICmpULE(length, room),
                    ("a block of bytes is written past the end of " + kArrayField).str());
  }
  llvm::Value* result = target;
  if (name == "memset") {
    builder.CreateMemSet(target, builder.CreateTrunc(arguments[1], builder.getInt8Ty()), length,
                         {});
  } else if (name == "memcpy") {
    builder.CreateMemCpy(target, {}, arguments[1], {}, length);
  } else if (name == "memmove") {
    builder.CreateMemMove(target, {}, arguments[1], {}, length);
  } else {
    const SmallVector<Type*> types(map_range(arguments, std::mem_fn(&llvm::Value::getType)));
    result = builder.CreateCall(call.getModule()->getOrInsertFunction(
                                    name, FunctionType::get(call.getType(), types, false)),
                                arguments);
  }
  if (!call.use_empty()) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

void checkFieldCall(CallBase& call) { checkBufferCall(call, {roomAt, kArrayField}); }

void markFieldPointers(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    for (Use& operand : instruction.operands()) {
      if (operand->getType()->isPointerTy() && leadsOn(operand)) markFieldPointer(operand);
    }
    if (auto* call = dyn_cast<CallInst>(&instruction)) markStringPointer(*call);
  }
}

}  // namespace heddle::compile
