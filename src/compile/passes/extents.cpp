#include "compile/passes/extents.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <map>

#include "compile/passes/bounds.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/field_calls.hpp"
#include "compile/passes/simplify.hpp"

namespace heddle::compile {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

using Pointers = SmallSetVector<llvm::Value*, 8>;

// Larger than any object, and still positive when a length is added.
constexpr std::uint64_t kUnlimitedRoom = std::uint64_t{1} << 62;

bool stepsAlong(const User* user, const Type* element) {
  const auto* step = dyn_cast<GetElementPtrInst>(user);
  if (step == nullptr || step->getSourceElementType() != element || step->getNumIndices() != 1 ||
      !step->getType()->isPointerTy()) {
    return false;
  }
  const llvm::Value* distance = step->getOperand(1);
  return !element->isIntegerTy(8) ||
         !(match(distance, m_Negative()) || match(distance, m_Neg(m_Value())));
}

// The values that can only be `start` plus some elements.
Pointers follow(llvm::Value& start, const Type* element) {
  Pointers reached;
  reached.insert(&start);
  for (std::size_t index = 0; index < reached.size(); index++) {
    for (User* user : reached[index]->users()) {
      if (isa<PHINode, SelectInst>(user) || stepsAlong(user, element)) reached.insert(user);
    }
  }
  const auto hasOtherSource = [&](llvm::Value* pointer) {
    return pointer != &start && any_of(cast<User>(pointer)->operand_values(), [&](auto* source) {
             return source->getType()->isPointerTy() && !reached.contains(source);
           });
  };
  for (auto* mixed = find_if(reached, hasOtherSource); mixed != reached.end();
       mixed = find_if(reached, hasOtherSource)) {
    reached.erase(mixed);
  }
  return reached;
}

SmallVector<CallInst*> markersIn(Function& function) {
  SmallVector<CallInst*> markers;
  for (Instruction& instruction : instructions(function)) {
    if (isExtentMarker(&instruction)) markers.push_back(cast<CallInst>(&instruction));
  }
  return markers;
}

// The parameter that receives this operand, if its function can be copied.
Argument* receiverOf(const Use& use) {
  const auto* call = dyn_cast<CallBase>(use.getUser());
  Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || !call->isArgOperand(&use) || call->isMustTailCall() ||
      callee->isDeclaration() || callee->isInterposable() || callee->isVarArg() ||
      kindOf(*callee) != CodeKind::Unoptimised) {
    return nullptr;
  }
  const auto isPinned = [](const BasicBlock& block) {
    return block.hasAddressTaken() || block.getTerminatingMustTailCall() != nullptr;
  };
  Argument* parameter = callee->getArg(use.getOperandNo());
  return parameter->hasByValAttr() || any_of(*callee, isPinned) ? nullptr : parameter;
}

// Whether a check could come of knowing the parameter's extent.
bool isWalked(Argument& parameter, const Type* element, SmallPtrSetImpl<Argument*>& seen) {
  if (!seen.insert(&parameter).second) return false;
  return any_of(follow(parameter, element), [&](llvm::Value* pointer) {
    return isa<GetElementPtrInst>(pointer) || any_of(pointer->uses(), [&](const Use& use) {
             Argument* next = receiverOf(use);
             return next != nullptr ? isWalked(*next, element, seen) : isBufferCall(*use.getUser());
           });
  });
}

// Makes the copies of functions. Each knows the extent of one more parameter than its original.
class Specialiser {
 public:
  void run(Module& module) {
    for (Function& function : module) append_range(pending_, markersIn(function));
    while (!pending_.empty()) passOn(*pending_.pop_back_val());
  }

 private:
  void passOn(CallInst& marker) {
    const Extent extent = extentOf(marker);
    for (llvm::Value* pointer : follow(marker, extent.element)) {
      const auto needsCopy = [&](const Use& use) {
        SmallPtrSet<Argument*, 8> seen;
        Argument* parameter = receiverOf(use);
        return parameter != nullptr && isWalked(*parameter, extent.element, seen);
      };
      // A call that is redirected takes its other uses with it, so each search starts afresh.
      for (auto use = find_if(pointer->uses(), needsCopy); use != pointer->use_end();
           use = find_if(pointer->uses(), needsCopy)) {
        redirect(*cast<CallBase>(use->getUser()), copyFor(*receiverOf(*use), extent),
                 ownerOf(marker));
      }
    }
  }

  // A call's result is no extent's pointer, so replacing the call leaves each `follow` as it was.
  static void redirect(CallBase& call, Function& copy, llvm::Value* owner) {
    SmallVector<llvm::Value*> arguments(call.args());
    arguments.push_back(owner);
    Builder builder(&call);
    CallBase* replacement = nullptr;
    if (auto* invoke = dyn_cast<InvokeInst>(&call)) {
      replacement =
          builder.CreateInvoke(&copy, invoke->getNormalDest(), invoke->getUnwindDest(), arguments);
    } else {
      replacement = builder.CreateCall(&copy, arguments);
    }
    replacement->setAttributes(call.getAttributes());
    replacement->setCallingConv(call.getCallingConv());
    replacement->copyMetadata(call);
    call.replaceAllUsesWith(replacement);
    call.eraseFromParent();
  }

  Function& copyFor(Argument& parameter, const Extent& extent) {
    Function*& copy = copies_[{&parameter, extent}];
    if (copy != nullptr) return *copy;
    Function& original = *parameter.getParent();
    SmallVector<Type*> types(original.getFunctionType()->params());
    types.push_back(parameter.getType());
    copy = Function::Create(FunctionType::get(original.getReturnType(), types, /*isVarArg=*/false),
                            Function::InternalLinkage, original.getName() + ".bounded",
                            original.getParent());
    ValueToValueMapTy values;
    for (Argument& each : original.args()) values[&each] = copy->getArg(each.getArgNo());
    SmallVector<ReturnInst*> returns;
    CloneFunctionInto(copy, &original, values, CloneFunctionChangeType::GlobalChanges, returns);
    copy->setLinkage(Function::InternalLinkage);

    // The marker hides the parameter's uses, so a recursive call makes no copy of the copy for it.
    Argument* pointer = copy->getArg(parameter.getArgNo());
    Builder builder(&*copy->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    llvm::Value* marker = markExtent(builder, pointer, copy->getArg(types.size() - 1), extent);
    pointer->replaceUsesWithIf(marker, [&](const Use& use) { return use.getUser() != marker; });
    append_range(pending_, markersIn(*copy));
    return *copy;
  }

  SmallVector<CallInst*> pending_;
  std::map<std::pair<const Argument*, Extent>, Function*> copies_;
};

// The uses of an element's address, and of those of its fields.
void findUsesWithin(llvm::Value& address, SmallVectorImpl<Use*>& found) {
  for (Use& use : address.uses()) {
    auto* step = dyn_cast<GetElementPtrInst>(use.getUser());
    if (step == nullptr) {
      found.push_back(&use);
    } else if (step->getNumIndices() > 1 && match(step->getOperand(1), m_Zero())) {
      findUsesWithin(*step, found);
    }
  }
}

// A string is a pointer, a size, and either 16 bytes of its own or a capacity. The loads are not
// the program's, so they race with nothing. A pointer into a block that the string has given up, or
// handed to another, is left to the checks of the heap. One into its own bytes has no room once the
// text has moved out of them.
llvm::Value* roomInString(Builder& builder, llvm::Value* string, llvm::Value* pointer) {
  constexpr std::uint64_t kOwnCapacity = 15;
  const auto fieldAt = [&](unsigned word) {
    return builder.CreateConstGEP1_64(builder.getInt64Ty(), string, word);
  };
  const auto load = [&](unsigned word) {
    LoadInst* value = builder.CreateLoad(builder.getInt64Ty(), fieldAt(word));
    markOwn(value);
    return value;
  };
  llvm::Value* begin = load(0);
  llvm::Value* capacity =
      builder.CreateSelect(builder.CreateICmpEQ(begin, toBits(builder, fieldAt(2))),
                           builder.getInt64(kOwnCapacity), load(2));
  llvm::Value* offset = builder.CreateSub(toBits(builder, pointer), begin);
  llvm::Value* room = builder.CreateBinaryIntrinsic(
      Intrinsic::usub_sat, builder.CreateAdd(load(1), builder.getInt64(1)), offset);
  llvm::Value* isInOwnBytes = builder.CreateICmpULE(
      builder.CreateSub(toBits(builder, pointer), toBits(builder, fieldAt(2))),
      builder.getInt64(kOwnCapacity));
  return builder.CreateSelect(
      builder.CreateICmpULE(offset, capacity), room,
      builder.CreateSelect(isInOwnBytes, builder.getInt64(0), builder.getInt64(kUnlimitedRoom)));
}

llvm::Value* offsetIn(Builder& builder, llvm::Value* array, llvm::Value* pointer) {
  return builder.CreateSub(toBits(builder, pointer), toBits(builder, array));
}

// Bytes before the array may be on their way to the struct.
llvm::Value* roomInArray(Builder& builder, llvm::Value* array, llvm::Value* pointer,
                         std::uint64_t size) {
  llvm::Value* offset = offsetIn(builder, array, pointer);
  return builder.CreateSelect(
      builder.CreateIsNeg(offset), builder.getInt64(kUnlimitedRoom),
      builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, builder.getInt64(size), offset));
}

void checkAccess(Instruction& access, llvm::Value* pointer, llvm::Value* owner,
                 const Extent& extent) {
  Builder builder(&access);
  if (extent.kind == Extent::Kind::String) {
    markRequirement(
        builder, builder.CreateIsNotNull(roomInString(builder, owner, pointer)),
        "a pointer into a `std::string` is used past its size, or after its text has moved");
    return;
  }
  const std::uint64_t stride = access.getDataLayout().getTypeAllocSize(extent.element);
  llvm::Value* offset = offsetIn(builder, owner, pointer);
  llvm::Value* size = builder.getInt64(extent.size);
  guardAccess(builder.CreateICmp(stride == 1 ? CmpInst::ICMP_SGE : CmpInst::ICMP_UGE, offset, size),
              access, "__heddle_bad_offset", {owner, size, offset, builder.getInt64(stride)});
}

void checkCall(CallBase& call, llvm::Value* pointer, llvm::Value* owner, const Extent& extent) {
  const bool isString = extent.kind == Extent::Kind::String;
  const auto roomAt = [&](Builder& builder, llvm::Value* address,
                          const llvm::Value* length) -> llvm::Value* {
    // A block of just the struct's size may be the struct, reached by a cast of its first field.
    const bool mayBeStruct =
        length != nullptr && (extent.kind == Extent::Kind::ArrayOrStruct ||
                              match(length, m_SpecificInt(extent.sizeOfStruct)));
    if (address != pointer || mayBeStruct) return nullptr;
    return isString ? roomInString(builder, owner, pointer)
                    : roomInArray(builder, owner, pointer, extent.size);
  };
  checkBufferCall(call, {roomAt, isString ? "a `std::string`" : kArrayField});
}

}  // namespace

Extents::Extents(Module& module) {
  Specialiser().run(module);
  for (Function& function : module) collect(function);
}

void Extents::collect(Function& function) {
  const SmallVector<CallInst*> markers = markersIn(function);
  if (markers.empty()) return;
  std::vector<Operand>& operands = operands_[&function];
  for (CallInst* marker : markers) {
    const Extent extent = extentOf(*marker);
    for (llvm::Value* pointer : follow(*marker, extent.element)) {
      // An array's pointer starts inside it, or else the check of its subscript reports that. In a
      // copy, the caller may have moved it.
      const bool mayHaveMoved = pointer != marker || isa<Argument>(marker->getArgOperand(0));
      const bool mayBeOutside = extent.kind == Extent::Kind::String ||
                                (extent.kind == Extent::Kind::Array && mayHaveMoved);
      SmallVector<Use*> uses;
      findUsesWithin(*pointer, uses);
      for (const Use* use : uses) {
        if (mayBeOutside || isBufferCall(*use->getUser()))
          operands.push_back(
              {use->getUser(), use->getOperandNo(), pointer, ownerOf(*marker), extent});
      }
    }
  }
  for (CallInst* marker : markers) removeExtentMarker(*marker);
  simplify(function);
}

void Extents::instrument(Function& function) const {
  const auto found = operands_.find(&function);
  if (found == operands_.end()) return;
  SmallVector<const Operand*> checked;
  {
    // The loop passes move code, and know nothing of these uses.
    const DominatorTree dominators(function);
    for (const Operand& operand : found->second) {
      const auto* user = cast_or_null<Instruction>(operand.user);
      const auto isAvailable = [&](const llvm::Value* value) {
        return value != nullptr && dominators.dominates(value, user);
      };
      if (user == nullptr || isa<PHINode>(user)) continue;
      const bool needsCheck =
          isBufferCall(*user) || isAccess(user->getOperandUse(operand.position));
      if (needsCheck && isAvailable(operand.pointer) && isAvailable(operand.owner))
        checked.push_back(&operand);
    }
  }
  for (const Operand* operand : checked) {
    auto& user = *cast<Instruction>(operand->user);
    if (isBufferCall(user)) {
      checkCall(cast<CallBase>(user), operand->pointer, operand->owner, operand->extent);
    } else {
      checkAccess(user, operand->pointer, operand->owner, operand->extent);
    }
  }
}

}  // namespace heddle::compile
