#include "compile/passes/time_values.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compile/libraries/time_roles.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/definedness.hpp"
#include "compile/passes/effects.hpp"
#include "compile/passes/markers.hpp"
#include "compile/passes/time_branches.hpp"
#include "compile/passes/time_effects.hpp"
#include "compile/passes/time_terms.hpp"

namespace heddle::compile {

using namespace llvm;
using abi::TimeUse;

namespace {

// Bytes and truth values are many and seldom times. One that is gets its value when it is stored.
bool isFollowedInMemory(const Leaf& leaf) { return leaf.type->getPrimitiveSizeInBits() > 8; }
bool isFollowedAsArgument(const Leaf& leaf) { return !leaf.type->isIntegerTy(1); }

bool isProgramCall(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && !isa<IntrinsicInst>(call) && !call->isInlineAsm() &&
         !callsAnyHook(*call) && !isPure(*call);
}

// An access of up to a word that the runtime makes as an event.
struct AtomicAccess {
  llvm::Value* address;
  Type* type;
  SmallVector<Use*, 2> operands;
  abi::TimeAccess kind = abi::TimeAccess::Copies;
};

std::optional<AtomicAccess> describeAtomic(Instruction& access) {
  const auto operand = [&](unsigned index) { return &access.getOperandUse(index); };
  if (auto* update = dyn_cast<AtomicRMWInst>(&access)) {
    const bool copies = update->getOperation() == AtomicRMWInst::Xchg;
    return {{*operand(0),
             access.getType(),
             {operand(1)},
             copies ? abi::TimeAccess::Copies : abi::TimeAccess::Computes}};
  }
  if (isa<AtomicCmpXchgInst>(access))
    return {{*operand(0), operand(1)->get()->getType(), {operand(1), operand(2)}}};
  if (callsHook(access, Hook::AtomicAwait)) {
    const auto test = static_cast<Test>(cast<ConstantInt>(operand(2))->getZExtValue());
    const auto how = static_cast<std::uint32_t>(cast<ConstantInt>(operand(1))->getZExtValue());
    const bool copies = test == Test::Equal || test == Test::NotEqual;
    return {{*operand(0),
             Type::getIntNTy(access.getContext(), 8 * abi::sizeOf(how)),
             {operand(3)},
             copies ? abi::TimeAccess::Copies : abi::TimeAccess::Orders}};
  }
  if (!isa<LoadInst, StoreInst>(access) || !(access.isAtomic() || access.isVolatile())) return {};
  if (isa<LoadInst>(access)) return {{*operand(0), access.getType(), {}}};
  return {{*operand(1), getLoadStoreType(&access), {operand(0)}}};
}

std::optional<AtomicAccess> followedAtomic(Instruction& access) {
  std::optional<AtomicAccess> atomic = describeAtomic(access);
  const bool isFollowed = atomic && atomic->address->getType()->getPointerAddressSpace() == 0 &&
                          (atomic->type->isIntegerTy(32) || atomic->type->isIntegerTy(64) ||
                           atomic->type->isDoubleTy());
  return isFollowed ? atomic : std::nullopt;
}

bool isPlainAccess(const Instruction& access) {
  return isa<LoadInst, StoreInst>(access) && !access.isAtomic() &&
         getLoadStoreAddressSpace(&access) == 0;
}

class Follower {
 public:
  explicit Follower(Function& function)
      : function_(function),
        layout_(function.getDataLayout()),
        role_(timeRoleOf(function)),
        builder_(function.getContext()),
        terms_(function) {}

  void run() {
    removeUnreachableBlocks(function_);
    SmallVector<Instruction*, 64> original;
    for (Instruction& instruction : instructions(function_)) {
      if (!isOwn(instruction)) original.push_back(&instruction);
    }
    takeArguments();
    for (Instruction* instruction : original) addSource(*instruction);
    if (role_ == TimeRole::Prints) return;
    terms_.spread();
    for (Instruction* instruction : original) {
      auto* branch = dyn_cast<BranchInst>(instruction);
      if (branch != nullptr && branch->isConditional() &&
          terms_.mayHaveTerm(branch->getCondition()) && flattenArms(*branch)) {
        flattened_.insert(branch);
      }
    }
    terms_.spread();
    for (Instruction* instruction : original) {
      followOperands(*instruction);
      if (isEffectOfProgram(*instruction)) noteEffect(*instruction);
    }
    terms_.finish();
    for (const auto& [use, value] : replacements_) use->set(value);
    terms_.copyConditions();
  }

 private:
  void goBefore(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
  }

  void goAfter(Instruction& instruction) {
    if (auto* invoke = dyn_cast<InvokeInst>(&instruction)) {
      separateContinuation(*invoke);
      builder_.SetInsertPoint(invoke->getNormalDest()->getFirstInsertionPt());
    } else {
      builder_.SetInsertPoint(instruction.getNextNode());
    }
    builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
  }

  llvm::Value* hook(StringRef name, unsigned resultBits, ArrayRef<llvm::Value*> arguments) {
    Type* result = resultBits == 0 ? builder_.getVoidTy() : builder_.getIntNTy(resultBits);
    return callTimeHook(builder_, name, result, arguments);
  }

  llvm::Value* number(auto value) { return builder_.getInt32(static_cast<std::uint32_t>(value)); }
  llvm::Value* sizeOf(Type* type) { return builder_.getInt64(layout_.getTypeStoreSize(type)); }
  llvm::Value* addressOf(llvm::Value* base, const Leaf& leaf) {
    return leaf.offset == 0 ? base
                            : builder_.CreateConstGEP1_64(builder_.getInt8Ty(), base, leaf.offset);
  }

  // The runtime flips bits, and does not replace the value, so that an uninitialised one stays so.
  llvm::Value* flip(llvm::Value* value, llvm::Value* bits) {
    Type* type = value->getType();
    if (type->isIntegerTy())
      return builder_.CreateXor(value, builder_.CreateZExtOrTrunc(bits, type));
    llvm::Value* flipped = builder_.CreateBitCast(
        builder_.CreateXor(asTimeWord(builder_, value), bits), builder_.getDoubleTy());
    if (type->isDoubleTy()) return flipped;
    return builder_.CreateSelect(builder_.CreateIsNull(bits), value,
                                 builder_.CreateFPCast(flipped, type));
  }

  // Returns the value, with a number in place of each placeholder that has one of these terms.
  llvm::Value* settle(llvm::Value* value, const TimeTerms::Terms& terms, TimeUse use) {
    for (const auto [leaf, term] : zip_equal(leavesOf(value->getType(), layout_), terms)) {
      if (term == nullptr) continue;
      llvm::Value* part = leaf.path.empty() ? value : builder_.CreateExtractValue(value, leaf.path);
      llvm::Value* low = asTimeWord(builder_, part);
      llvm::Value* bits = hook("use", 64, {term, low, number(timeWidthOf(leaf.type)), number(use)});
      if (timeWidthOf(leaf.type) > 64) {
        llvm::Value* whole = builder_.CreateSExt(builder_.CreateXor(low, bits), leaf.type);
        part = builder_.CreateSelect(builder_.CreateIsNull(bits), part, whole);
      } else {
        part = flip(part, bits);
      }
      value = leaf.path.empty() ? part : builder_.CreateInsertValue(value, part, leaf.path);
    }
    return value;
  }

  void settleOperand(Use& operand, TimeUse use) {
    if (!terms_.mayHaveTerm(operand)) return;
    const TimeTerms::Terms terms = terms_.of(operand);
    goBefore(*cast<Instruction>(operand.getUser()));
    replacements_.emplace_back(&operand, settle(operand, terms, use));
  }

  // The builder stands after the value and its terms.
  void define(llvm::Value* value, const TimeTerms::Terms& terms) {
    if (role_ != TimeRole::Prints) return terms_.addSource(value, terms);
    const SmallVector<Use*> uses(make_pointer_range(value->uses()));
    llvm::Value* shown = settle(value, terms, TimeUse::Prints);
    for (Use* use : uses) use->set(shown);
  }

  TimeTerms::Terms take(Type* type, llvm::Value* function, std::uint32_t index) {
    TimeTerms::Terms terms;
    for (const Leaf& leaf : leavesOf(type, layout_)) {
      const bool isFollowed = index >= abi::kFirstResult || isFollowedAsArgument(leaf);
      terms.push_back(isFollowed ? hook("take", 32, {function, number(index)}) : nullptr);
      index++;
    }
    return terms;
  }

  void takeArguments() {
    for (Argument& argument : function_.args()) {
      builder_.SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      const unsigned index = argument.getArgNo() * abi::kPartsPerArgument;
      if (!argument.hasByValAttr()) {
        define(&argument, take(argument.getType(), &function_, index));
        continue;
      }
      structures_[&argument] = hook("take", 32, {&function_, number(index)});
    }
  }

  // A structure that is passed by value lies on the machine stack, which keeps no terms. The
  // function only copies it, whole or in parts. Returns null for any other address.
  llvm::Value* termInStructure(llvm::Value* address, std::uint64_t offset, llvm::Value* size) {
    APInt start(64, offset);
    llvm::Value* base =
        address->stripAndAccumulateConstantOffsets(layout_, start, /*AllowNonInbounds=*/true);
    llvm::Value* whole = structures_.lookup(base);
    return whole != nullptr ? hook("part", 32, {base, whole, builder_.getInt(start), size})
                            : nullptr;
  }

  void followCopy(MemTransferInst& copy) {
    goAfter(copy);
    llvm::Value* size = builder_.CreateZExt(copy.getLength(), builder_.getInt64Ty());
    if (llvm::Value* term = termInStructure(copy.getRawSource(), 0, size))
      hook("store", 0, {copy.getRawDest(), size, term});
  }

  void addSource(Instruction& instruction) {
    // This only checks that a number which is printed has a value.
    if (callsHook(instruction, Hook::Used) && role_ == TimeRole::Prints) {
      goBefore(instruction);
      hook("load", 32, {instruction.getOperand(0), instruction.getOperand(1)});
    }
    if (leavesOf(instruction.getType(), layout_).empty()) return;
    if (const std::optional<AtomicAccess> atomic = followedAtomic(instruction)) {
      if (role_ != TimeRole::Prints) addAtomicSource(instruction, *atomic);
    } else if (isPlainAccess(instruction)) {
      addLoad(cast<LoadInst>(instruction));
    } else if (isProgramCall(instruction) && role_ != TimeRole::Prints) {
      auto& call = cast<CallBase>(instruction);
      if (call.isMustTailCall() || onlyPausesOrPrints(call)) return;
      goAfter(call);
      define(&call, take(call.getType(), call.getCalledOperand(), abi::kFirstResult));
    }
  }

  void addLoad(LoadInst& load) {
    llvm::Value* address = load.getPointerOperand();
    const bool isLibraryScratch = role_ == TimeRole::Prints &&
                                  kindOf(function_) == CodeKind::Optimised &&
                                  !isa<Argument, LoadInst>(getUnderlyingObject(address));
    if (readsConstant(load) || isLibraryScratch) return;
    goBefore(load);
    TimeTerms::Terms terms;
    for (const Leaf& leaf : leavesOf(load.getType(), layout_)) {
      llvm::Value* term = termInStructure(address, leaf.offset, sizeOf(leaf.type));
      if (term == nullptr && isFollowedInMemory(leaf))
        term = hook("load", 32, {addressOf(address, leaf), sizeOf(leaf.type)});
      terms.push_back(term);
    }
    goAfter(load);
    define(&load, terms);
  }

  void addAtomicSource(Instruction& access, const AtomicAccess& atomic) {
    goAfter(access);
    const bool hasFlag = access.getType()->isStructTy();
    llvm::Value* old = hasFlag ? builder_.CreateExtractValue(&access, 0) : &access;
    TimeTerms::Terms terms{hook(
        "after_atomic", 32,
        {atomic.address, sizeOf(atomic.type), asTimeWord(builder_, old), number(atomic.kind)})};
    if (hasFlag) terms.push_back(nullptr);
    define(&access, terms);
  }

  void followOperands(Instruction& user) {
    if (auto* copy = dyn_cast<MemTransferInst>(&user)) followCopy(*copy);
    if (const std::optional<AtomicAccess> atomic = followedAtomic(user)) {
      followAtomic(user, *atomic);
    } else if (isa<StoreInst>(user) && isPlainAccess(user)) {
      followStore(cast<StoreInst>(user));
    } else if (isProgramCall(user)) {
      followCall(cast<CallBase>(user));
    } else if (isa<ReturnInst>(user) && user.getNumOperands() != 0) {
      if (role_ == TimeRole::Ticks) return settleOperand(user.getOperandUse(0), TimeUse::Ticks);
      give(user.getOperandUse(0), &function_, abi::kFirstResult);
    } else if (flattened_.contains(&user)) {
      settleOperand(user.getOperandUse(0), TimeUse::Prints);
    } else if (auto* choice = dyn_cast<SwitchInst>(&user)) {
      followSwitch(*choice);
    } else if (user.isIntDivRem()) {
      settleOperand(user.getOperandUse(1), TimeUse::Divides);
    } else if (!callsAnyHook(user) && !isa<AssumeInst, ResumeInst>(user)) {
      for (Use& operand : user.operands()) {
        if (!TimeTerms::passesTermOn(operand)) settleOperand(operand, TimeUse::Decides);
      }
    }
  }

  void followAtomic(Instruction& access, const AtomicAccess& atomic) {
    const auto announce = [&](llvm::Value* term, llvm::Value* word) {
      return hook("before_atomic", 64,
                  {atomic.address, sizeOf(atomic.type), term, word, number(atomic.kind)});
    };
    bool isAnnounced = false;
    for (Use* operand : atomic.operands) {
      llvm::Value* term = terms_.of(*operand).front();
      if (term == nullptr) continue;
      goBefore(access);
      replacements_.emplace_back(operand,
                                 flip(*operand, announce(term, asTimeWord(builder_, *operand))));
      isAnnounced = true;
    }
    goBefore(access);
    if (!isAnnounced) announce(number(0), builder_.getInt64(0));
  }

  // Settles the operand's leaves that are not followed, and returns the terms of the others.
  TimeTerms::Terms settleUnless(Use& operand, bool (*isFollowed)(const Leaf&)) {
    TimeTerms::Terms followed = terms_.of(operand);
    TimeTerms::Terms others(followed.size());
    for (const auto [index, leaf] : enumerate(leavesOf(operand->getType(), layout_))) {
      if (!isFollowed(leaf)) std::swap(followed[index], others[index]);
    }
    goBefore(*cast<Instruction>(operand.getUser()));
    replacements_.emplace_back(&operand, settle(operand, others, TimeUse::Decides));
    return followed;
  }

  void followStore(StoreInst& store) {
    if (!terms_.mayHaveTerm(store.getValueOperand())) return;
    const TimeTerms::Terms terms = settleUnless(store.getOperandUse(0), isFollowedInMemory);
    goAfter(store);
    for (const auto [leaf, term] : zip_equal(leavesOf(getLoadStoreType(&store), layout_), terms)) {
      if (term != nullptr)
        hook("store", 0, {addressOf(store.getPointerOperand(), leaf), sizeOf(leaf.type), term});
    }
  }

  void give(Use& operand, llvm::Value* function, std::uint32_t index) {
    if (!terms_.mayHaveTerm(operand)) return;
    const TimeTerms::Terms terms = terms_.of(operand);
    goBefore(*cast<Instruction>(operand.getUser()));
    for (const auto [leaf, term] : zip_equal(leavesOf(operand->getType(), layout_), terms)) {
      if (term != nullptr && (index >= abi::kFirstResult || isFollowedAsArgument(leaf)))
        hook("give", 0, {term, function, number(index)});
      index++;
    }
  }

  // Settling may let other threads run, so it all comes before the first argument is handed over.
  void followCall(CallBase& call) {
    const Function* callee = call.getCalledFunction();
    const bool prints = callee != nullptr && callee->isDeclaration() && printsArguments(*callee);
    const unsigned followed = prints ? 0 : call.getFunctionType()->getNumParams();
    for (Use& argument : call.args()) {
      if (argument.getOperandNo() >= followed) {
        settleOperand(argument, TimeUse::Prints);
      } else if (terms_.mayHaveTerm(argument)) {
        settleUnless(argument, isFollowedAsArgument);
      }
    }
    for (unsigned index = 0; index < followed; ++index) {
      give(call.getArgOperandUse(index), call.getCalledOperand(), index * abi::kPartsPerArgument);
      if (!call.isByValArgument(index)) continue;
      goBefore(call);
      llvm::Value* term =
          hook("load", 32, {call.getArgOperand(index), sizeOf(call.getParamByValType(index))});
      hook("give", 0, {term, call.getCalledOperand(), number(index * abi::kPartsPerArgument)});
    }
  }

  void followSwitch(SwitchInst& choice) {
    llvm::Value* value = choice.getCondition();
    const unsigned width = timeWidthOf(value->getType());
    if (!terms_.mayHaveTerm(value) || width > 64 || width < 8 || choice.getNumCases() > 255)
      return settleOperand(choice.getOperandUse(0), TimeUse::Decides);
    llvm::Value* term = terms_.of(value).front();
    if (term == nullptr) return;
    SmallVector<std::uint64_t> cases;
    for (const auto& each : choice.cases()) cases.push_back(each.getCaseValue()->getZExtValue());
    std::uint64_t other = 0;
    while (is_contained(cases, other)) other++;
    cases.push_back(other);
    Constant* list = ConstantDataArray::get(choice.getContext(), cases);
    auto* table = new GlobalVariable(*function_.getParent(), list->getType(), /*isConstant=*/true,
                                     GlobalValue::PrivateLinkage, list);
    goBefore(choice);
    llvm::Value* bits =
        hook("switch", 64,
             {term, asTimeWord(builder_, value), number(width), table, number(cases.size())});
    replacements_.emplace_back(&choice.getOperandUse(0), flip(value, bits));
  }

  void noteEffect(Instruction& write) {
    goBefore(write);
    llvm::Value* address = Constant::getNullValue(builder_.getPtrTy());
    if (!write.isAtomic()) address = write.getOperand(isa<StoreInst>(write) ? 1 : 0);
    hook("effect", 0, address);
  }

  Function& function_;
  const DataLayout& layout_;
  TimeRole role_;
  Builder builder_;
  TimeTerms terms_;
  SmallPtrSet<const Instruction*, 8> flattened_;
  SmallDenseMap<llvm::Value*, llvm::Value*> structures_;  // the term of each
  // Made last, since terms are looked up by the original operands.
  SmallVector<std::pair<Use*, llvm::Value*>> replacements_;
};

}  // namespace

void followTimes(Function& function) {
  if (timeRoleOf(function) != TimeRole::None) Follower(function).run();
}

}  // namespace heddle::compile
