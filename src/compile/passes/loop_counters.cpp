#include "compile/passes/loop_counters.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compile/passes/influence.hpp"
#include "compile/passes/markers.hpp"

namespace heddle::compile {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr StringLiteral kSignedSum = "heddle.signed";
constexpr unsigned kMaxValues = 64;
constexpr unsigned kMostBitsInStep = 24;

// The constant that the instruction adds to its first operand.
std::optional<std::int64_t> addendOf(const llvm::Value& value) {
  const auto* checked = dyn_cast<WithOverflowInst>(&value);
  const auto* plain = dyn_cast<BinaryOperator>(&value);
  if (checked == nullptr && plain == nullptr) return std::nullopt;
  const auto opcode = checked != nullptr ? checked->getBinaryOp() : plain->getOpcode();
  const auto* constant = dyn_cast<ConstantInt>(cast<User>(value).getOperand(1));
  if (constant == nullptr || !constant->getValue().isSignedIntN(kMostBitsInStep))
    return std::nullopt;
  if (opcode == Instruction::Add) return constant->getSExtValue();
  return opcode == Instruction::Sub ? std::optional(-constant->getSExtValue()) : std::nullopt;
}

// Follows the values that equal the counter plus a constant, modulo the counter's width.
class CounterAnalysis {
 public:
  CounterAnalysis(PHINode& phi, const Loop& loop, const DominatorTree& dominators,
                  const PostDominatorTree& postDominators)
      : loop_(loop),
        dominators_(dominators),
        postDominators_(postDominators),
        type_(cast<IntegerType>(phi.getType())) {
    counter_.phi = &phi;
  }

  std::optional<LoopCounter> run(bool panicsOnOverflow) {
    if (!findSteps(counter_.phi->getIncomingValueForBlock(loop_.getLoopLatch()), 0) ||
        counter_.step == 0) {
      return std::nullopt;
    }
    if (isSigned_ || panicsOnOverflow) counter_.overflowsAsSigned = isSigned_ || isCheckedAsSigned_;
    values_.insert({counter_.phi, 0});
    for (unsigned index = 0; index < values_.size(); ++index) {
      const auto [value, offset] = values_[index];
      for (const Use& use : value->uses()) {
        if (decides(use, loop_, postDominators_) && !follow(use, offset)) return std::nullopt;
      }
      if (values_.size() > kMaxValues) return std::nullopt;
    }
    if (counter_.thresholds.size() + counter_.remainders.size() > abi::Counter::kMaxThresholds ||
        (counter_.modulus != 0 && counter_.step != 1)) {
      return std::nullopt;
    }
    return counter_;
  }

 private:
  [[nodiscard]] bool isWideEnough(const llvm::Value& value) const {
    const unsigned bits = value.getType()->getScalarSizeInBits();
    return value.getType()->isIntegerTy() && bits >= type_->getBitWidth() && bits <= 64;
  }

  // The next round's value is `value + offset`.
  bool findSteps(llvm::Value* value, std::int64_t offset) {
    if (value == counter_.phi) {
      if (counter_.step == 0) counter_.step = offset;
      return offset == 0 || offset == counter_.step;
    }
    // A reset must not be mistaken for a step.
    if (isa<ConstantInt>(value)) return addEquality(value, -offset);
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || !loop_.contains(instruction) || ++visited_ > kMaxValues)
      return false;
    if (const std::optional<std::int64_t> addend = addendOf(*instruction)) {
      const auto* checked = dyn_cast<WithOverflowInst>(instruction);
      isCheckedAsSigned_ |= checked != nullptr && checked->isSigned();
      isSigned_ |= instruction->getType() == type_ && instruction->hasMetadata(kSignedSum);
      return findSteps(instruction->getOperand(0), offset + *addend);
    }
    if (match(value, m_ExtractValue<0>(m_Value())) ||
        (isa<ZExtInst, SExtInst, TruncInst>(value) && isWideEnough(*instruction->getOperand(0)))) {
      return findSteps(instruction->getOperand(0), offset);
    }
    if (!isa<PHINode, SelectInst>(value) || instruction->getParent() == loop_.getHeader())
      return false;
    return all_of(drop_begin(instruction->operand_values(), isa<SelectInst>(value) ? 1 : 0),
                  [&](llvm::Value* incoming) { return findSteps(incoming, offset); });
  }

  bool follow(const Use& use, std::int64_t offset) {
    auto& user = *cast<Instruction>(use.getUser());
    const auto carry = [&](std::int64_t addend = 0) {
      values_.insert({&user, offset + addend});
      return true;
    };
    if (const auto* phi = dyn_cast<PHINode>(&user)) {
      if (phi == counter_.phi) return phi->getIncomingBlock(use) == loop_.getLoopLatch();
      // A copy that outlives its round would fall behind when rounds are skipped.
      return !dominators_.dominates(phi->getParent(), loop_.getHeader()) && carry();
    }
    if (const std::optional<std::int64_t> addend = addendOf(user)) return carry(*addend);
    if (const auto* part = dyn_cast<ExtractValueInst>(&user)) {
      if (part->getIndices()[0] == 0) return carry();
      const auto& checked = *cast<WithOverflowInst>(use.get());
      addWrap(checked.isSigned(), offset - addendOf(checked).value_or(0));
      addWrap(checked.isSigned(), offset);
      return true;
    }
    if (isa<ZExtInst, SExtInst>(user)) addWrap(isa<SExtInst>(user), offset);
    if (isa<ZExtInst, SExtInst, TruncInst>(user)) return isWideEnough(user) && carry();
    if (isa<SelectInst>(user) || isHiddenDivisor(&user)) return carry();
    if (const auto* choice = dyn_cast<SwitchInst>(&user)) {
      return all_of(choice->cases(), [&](const auto& each) {
        return addEquality(const_cast<ConstantInt*>(each.getCaseValue()), offset);
      });
    }
    if (auto* comparison = dyn_cast<ICmpInst>(&user))
      return addComparison(*comparison, use, offset);
    if (user.isIntDivRem() && use.getOperandNo() == 1) {
      return !decides(user, loop_, postDominators_) &&
             addEquality(ConstantInt::get(type_, 0), offset);
    }
    return use.getOperandNo() == 0 && addRemainder(user, offset);
  }

  bool addComparison(ICmpInst& comparison, const Use& use, std::int64_t offset) {
    llvm::Value* other = comparison.getOperand(1 - use.getOperandNo());
    const auto predicate =
        use.getOperandNo() == 0 ? comparison.getPredicate() : comparison.getSwappedPredicate();
    if (!comparison.isEquality()) addWrap(comparison.isSigned(), offset);
    const auto isStepFrom = [](const llvm::Value* sum, const llvm::Value* from) {
      return addendOf(*sum) && cast<User>(sum)->getOperand(0) == from;
    };
    if (isStepFrom(other, use.get()) || isStepFrom(use.get(), other)) return true;

    while (isa<ZExtInst, SExtInst>(other) && isWideEnough(*cast<User>(other)->getOperand(0)))
      other = cast<User>(other)->getOperand(0);
    const auto* definition = dyn_cast<Instruction>(other);
    if (definition != nullptr && !dominators_.dominates(definition, loop_.getHeader()))
      return false;
    if (comparison.isEquality()) return addEquality(other, offset);
    const bool includesBound = ICmpInst::isLE(predicate) || ICmpInst::isGT(predicate);
    addThreshold(other, (includesBound ? 1 : 0) - offset);
    return true;
  }

  // `count % m` or `count & mask`, which is only compared with constants.
  bool addRemainder(Instruction& remainder, std::int64_t offset) {
    if (offset < 0) return false;  // it starts below zero, where remainders differ
    const APInt* constant = nullptr;
    const bool isMask = match(&remainder, m_And(m_Value(), m_LowBitMask(constant)));
    if (!isMask && !match(&remainder, m_IRem(m_Value(), m_APInt(constant)))) return false;
    // A narrow counter soon wraps round, which breaks the period.
    if (!constant->isIntN(kMostBitsInStep) || constant->isZero() || type_->getBitWidth() < 32)
      return false;
    const auto modulus = static_cast<std::int64_t>(constant->getZExtValue()) + (isMask ? 1 : 0);
    if (counter_.modulus != 0 && counter_.modulus != static_cast<std::uint64_t>(modulus))
      return false;
    counter_.modulus = modulus;
    const auto add = [&](std::int64_t value) {
      const std::uint64_t reduced = ((value - offset) % modulus + modulus) % modulus;
      if (!is_contained(counter_.remainders, reduced)) counter_.remainders.push_back(reduced);
    };
    for (const Use& use : remainder.uses()) {
      if (!decides(use, loop_, postDominators_)) continue;
      const auto* comparison = dyn_cast<ICmpInst>(use.getUser());
      if (comparison == nullptr || !match(comparison->getOperand(1), m_APInt(constant)) ||
          !constant->isIntN(kMostBitsInStep)) {
        return false;
      }
      if (!comparison->isEquality()) add(0);
      add(constant->getSExtValue());
      add(constant->getSExtValue() + 1);
    }
    return true;
  }

  void addThreshold(llvm::Value* base, std::int64_t offset) {
    const LoopCounter::Threshold threshold{base, offset};
    if (!is_contained(counter_.thresholds, threshold)) counter_.thresholds.push_back(threshold);
  }

  bool addEquality(llvm::Value* base, std::int64_t offset) {
    addThreshold(base, -offset);
    addThreshold(base, 1 - offset);
    return true;
  }

  // The value `counter + offset` is read as a signed or an unsigned number.
  void addWrap(bool isSigned, std::int64_t offset) {
    // A value that runs ahead of the counter wraps round only as that is about to overflow.
    if (counter_.overflowsAsSigned == isSigned && offset * counter_.step >= 0) return;
    const unsigned bits = type_->getBitWidth();
    addThreshold(
        ConstantInt::get(type_, isSigned ? APInt::getSignedMinValue(bits) : APInt(bits, 0)),
        -offset);
  }

  const Loop& loop_;
  const DominatorTree& dominators_;
  const PostDominatorTree& postDominators_;
  IntegerType* type_;
  LoopCounter counter_;
  SmallSetVector<std::pair<const llvm::Value*, std::int64_t>, 16> values_;
  unsigned visited_ = 0;
  bool isSigned_ = false;
  bool isCheckedAsSigned_ = false;
};

}  // namespace

std::optional<LoopCounter> asCounter(PHINode& phi, const Loop& loop,
                                     const DominatorTree& dominators,
                                     const PostDominatorTree& postDominators,
                                     const WithoutCounterPanics& view) {
  if (!phi.getType()->isIntegerTy() || phi.getType()->getIntegerBitWidth() > 64)
    return std::nullopt;
  return CounterAnalysis(phi, loop, dominators, postDominators).run(view.mayOverflow(phi));
}

void noteSignedSum(Instruction& instruction) {
  if (isa<BinaryOperator>(instruction) && addendOf(instruction) && instruction.hasNoSignedWrap())
    instruction.setMetadata(kSignedSum, MDNode::get(instruction.getContext(), {}));
}

}  // namespace heddle::compile
