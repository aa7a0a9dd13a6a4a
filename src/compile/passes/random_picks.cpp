#include "compile/passes/random_picks.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compile/libraries/random_sources.hpp"
#include "compile/passes/hooks.hpp"
#include "compile/passes/influence.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

using abi::RandomSource;

// The runtime makes no choice among more numbers; see runtime/shims/libc/random.cpp.
constexpr std::uint64_t kMostInPick = 16;

// Null for an invoke whose result is first seen by a block with other ways in.
Instruction* placeAfter(Instruction& value) {
  const auto* invoke = dyn_cast<InvokeInst>(&value);
  const bool hasRoom =
      invoke == nullptr || (invoke->getNormalDest()->getSinglePredecessor() != nullptr &&
                            invoke->getNormalDest()->phis().empty());
  return hasRoom ? &**value.getInsertionPointAfterDef() : nullptr;
}

bool isRemainder(const BinaryOperator& operation) {
  return operation.getOpcode() == Instruction::URem || operation.getOpcode() == Instruction::SRem;
}

// How many results the operation has, or null.
llvm::Value* countOf(BinaryOperator& operation) {
  llvm::Value* second = operation.getOperand(1);
  if (isRemainder(operation)) return second;
  const auto* mask = dyn_cast<ConstantInt>(second);
  if (operation.getOpcode() != Instruction::And || mask == nullptr || !mask->getValue().isMask())
    return nullptr;
  return ConstantInt::get(mask->getType(), mask->getValue() + 1);
}

// Gives the uses of `drawn` what `make` makes of it.
void replaceDrawn(Instruction& drawn, function_ref<llvm::Value*(Builder&)> make) {
  Instruction* place = placeAfter(drawn);
  if (place == nullptr || drawn.getType()->getPrimitiveSizeInBits() > 128) return;
  const SmallVector<Use*> uses(make_pointer_range(drawn.uses()));
  Builder builder(place);
  builder.SetCurrentDebugLocation(drawn.getDebugLoc());
  llvm::Value* chosen = make(builder);
  for (Use* use : uses) use->set(chosen);
}

llvm::Value* pick(Builder& builder, llvm::Value* drawn, llvm::Value* count, RandomSource source) {
  return callHook(builder, Hook::Pick,
                  {drawn, count, builder.getInt32(static_cast<std::uint32_t>(source))});
}

// What a random number is compared with.
struct Comparisons {
  bool hasThreshold = false;
  SmallSetVector<std::int64_t, 8> values;  // on the far side of a comparison with a constant

  // Two numbers that are only compared with each other, as identifiers are, stay as drawn. They
  // would otherwise be equal far more often than in any real run.
  void addFrom(const llvm::Value& number, bool isScaled) {
    for (const User* user : number.users()) {
      const auto* comparison = dyn_cast<CmpInst>(user);
      if (const auto* choice = dyn_cast<SwitchInst>(user); choice != nullptr && !isScaled) {
        for (const auto& each : choice->cases()) values.insert(each.getCaseValue()->getSExtValue());
      } else if (comparison != nullptr) {
        add(*comparison, number, isScaled);
      } else if (const auto* sum = dyn_cast<IntrinsicInst>(user)) {
        if (sum->getIntrinsicID() == Intrinsic::fmuladd) addFrom(*user, /*isScaled=*/true);
      } else if (isa<CastInst>(user)) {
        addFrom(*user, isScaled || isa<TruncInst>(user) || !user->getType()->isIntegerTy());
      } else if (const auto* step = dyn_cast<BinaryOperator>(user);
                 step != nullptr && !step->isBitwiseLogicOp() && !isRemainder(*step)) {
        addFrom(*user, /*isScaled=*/true);
      }
    }
  }

 private:
  void add(const CmpInst& comparison, const llvm::Value& number, bool isScaled) {
    const bool isLeft = comparison.getOperand(0) == &number;
    const llvm::Value* other = comparison.getOperand(isLeft ? 1 : 0);
    const auto* constant = dyn_cast<ConstantInt>(other);
    if (constant != nullptr && !isScaled && constant->getBitWidth() <= 64) {
      // `x > c` and `x <= c` change between c and c + 1, and the others between c - 1 and c.
      const auto test = isLeft ? comparison.getPredicate() : comparison.getSwappedPredicate();
      const bool changesAbove = ICmpInst::isGT(test) || ICmpInst::isLE(test);
      values.insert((constant->getValue() + (changesAbove ? 1 : 0)).getSExtValue());
    }
    if (!comparison.isEquality() &&
        (isa<Constant, Argument, LoadInst>(other) || isa<FCmpInst>(comparison))) {
      hasThreshold = true;
    }
  }
};

// The least and the greatest number that may be drawn.
struct Range {
  llvm::Value* least;
  llvm::Value* most;
  bool isWord = false;  // so wide that no one value is ever drawn
};

// Picks among the number that was drawn, both ends of its range and the values that it is compared
// with. Each comparison then goes both ways, and all the number's uses agree.
llvm::Value* pickDecisive(Builder& builder, Instruction& drawn, const Comparisons& comparisons,
                          const Range& range, RandomSource source, llvm::Value* isWide = nullptr) {
  SmallVector<llvm::Value*> candidates;
  if (comparisons.hasThreshold) candidates = {range.least, range.most};
  for (const std::int64_t value : comparisons.values) {
    if (range.isWord || candidates.size() + 1 == kMostInPick) break;
    llvm::Value* candidate = builder.CreateSExtOrTrunc(builder.getInt64(value), drawn.getType());
    llvm::Value* isInRange = builder.CreateICmpULE(builder.CreateSub(candidate, range.least),
                                                   builder.CreateSub(range.most, range.least));
    candidates.push_back(builder.CreateSelect(isInRange, candidate, &drawn));
  }
  if (candidates.empty()) return &drawn;
  llvm::Value* count = builder.getInt64(candidates.size() + 1);
  if (isWide != nullptr) count = builder.CreateSelect(isWide, count, builder.getInt64(1));
  llvm::Value* picked = pick(builder, builder.getInt64(0), count, source);
  llvm::Value* chosen = &drawn;
  for (const auto [index, candidate] : enumerate(candidates)) {
    chosen = builder.CreateSelect(builder.CreateICmpEQ(picked, builder.getInt64(index + 1)),
                                  candidate, chosen);
  }
  return chosen;
}

// `drawn` is below `count`.
void markPickBelow(Instruction& drawn, llvm::Value* count, RandomSource source) {
  if (!drawn.getType()->isIntegerTy() || drawn.getType()->getIntegerBitWidth() > 64) return;
  Comparisons comparisons;
  comparisons.addFrom(drawn, /*isScaled=*/false);
  replaceDrawn(drawn, [&](Builder& builder) {
    const auto number = [&](std::uint64_t value) {
      return ConstantInt::get(count->getType(), value);
    };
    llvm::Value* isWide = builder.CreateICmpSGT(count, number(kMostInPick));
    llvm::Value* value = &drawn;
    if (isWide != builder.getFalse()) {
      value = pickDecisive(builder, drawn, comparisons,
                           {number(0), builder.CreateSub(count, number(1))}, source, isWide);
    }
    return builder.CreateTrunc(pick(builder, value, count, source), drawn.getType());
  });
}

std::optional<Range> rangeOf(Builder& builder, CallBase& call, RandomRange kind) {
  Type* type = call.getType();
  const auto upTo = [&](std::uint64_t most) {
    return Range{ConstantInt::get(type, 0), ConstantInt::get(type, most), true};
  };
  // The call has just read them, so these loads need no check.
  const auto end = [&](unsigned index) {
    LoadInst* value =
        builder.CreateLoad(type, builder.CreateConstGEP1_64(type, call.getArgOperand(2), index));
    markOwn(value);
    return value;
  };
  switch (kind) {
    case RandomRange::Bits31:
      return upTo(INT32_MAX);
    case RandomRange::Bits32:
      return upTo(UINT32_MAX);
    case RandomRange::Fraction: {
      APFloat most(type->getFltSemantics(), 1);
      most.next(/*nextDown=*/true);
      return Range{ConstantFP::getZero(type), ConstantFP::get(type, most), true};
    }
    case RandomRange::BetweenEnds:
      return Range{end(0), end(1)};
    default:
      return std::nullopt;
  }
}

void markDraw(CallBase& call, const RandomFunction& function) {
  if (isInert(call)) return;
  const RandomSource source = function.source;
  if (function.range == RandomRange::BelowArgument)
    return markPickBelow(call, call.getArgOperand(0), source);
  Instruction* number = &call;
  while (number->hasOneUse() && isa<CastInst>(number->user_back())) number = number->user_back();
  auto* operation = number->hasOneUse() ? dyn_cast<BinaryOperator>(number->user_back()) : nullptr;
  llvm::Value* count = operation != nullptr ? countOf(*operation) : nullptr;
  // A distribution need not reach every remainder.
  if (count != nullptr && function.range != RandomRange::BetweenEnds &&
      operation->getOperand(0) == number)
    return markPickBelow(*operation, count, source);

  Comparisons comparisons;
  comparisons.addFrom(call, /*isScaled=*/false);
  if (!comparisons.hasThreshold && comparisons.values.empty()) return;
  replaceDrawn(call, [&](Builder& builder) -> llvm::Value* {
    const std::optional<Range> range = rangeOf(builder, call, function.range);
    return range ? pickDecisive(builder, call, comparisons, *range, source) : &call;
  });
}

}  // namespace

void markLibraryPicks(Module& module) {
  markUnforeseenNumbers(module);
  for (Function& function : module) {
    if (!isLibraryPick(function)) continue;
    for (User* user : function.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call != nullptr && call->getCalledFunction() == &function)
        markPickBelow(*call, call->getArgOperand(0), RandomSource::System);
    }
  }
}

void markRandomPicks(Function& function) {
  // Its callers make the pick. It may draw again and again until a number is in its range.
  if (asRandomFunction(function)) return;
  SmallVector<std::pair<CallBase*, RandomFunction>> draws;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (const auto drawn = callee != nullptr ? asRandomFunction(*callee) : std::nullopt)
      draws.emplace_back(call, *drawn);
  }
  for (const auto& [call, drawn] : draws) markDraw(*call, drawn);
}

}  // namespace heddle::compile
