#include "compile/passes/address_uses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// A word that was loaded, passed, returned or converted from a pointer, perhaps with marks.
bool mayBeAddress(const llvm::Value* value, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 4;
  if (isa<Constant>(value)) return false;
  if (value->getType()->isPointerTy()) return !isa<GlobalValue>(getUnderlyingObject(value));
  if (!value->getType()->isIntegerTy(64)) return false;
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || depth == kMaxDepth) return true;
  switch (instruction->getOpcode()) {
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::Mul:
    case Instruction::UDiv:
    case Instruction::SDiv:
    case Instruction::URem:
    case Instruction::SRem:
    case Instruction::FPToUI:
    case Instruction::FPToSI:
      return false;
    case Instruction::Add:
    case Instruction::Sub:
    case Instruction::PHI:
      // A counter only ever leads back to itself and to constants.
      return any_of(instruction->operand_values(), [&](const llvm::Value* operand) {
        const auto* step = dyn_cast<BinaryOperator>(operand);
        const bool isOwnStep = step != nullptr && step->getOperand(0) == value;
        return !isOwnStep && mayBeAddress(operand, depth + 1);
      });
    default:
      return true;
  }
}

// The two words of a comparison, from before any like shifts that drop their low bits.
std::pair<llvm::Value*, llvm::Value*> comparedWords(const Instruction& comparison) {
  using namespace PatternMatch;  // NOLINT(google-build-using-namespace)
  llvm::Value* left = nullptr;
  llvm::Value* right = nullptr;
  llvm::Value* shift = nullptr;
  if (match(comparison.getOperand(0), m_Shr(m_Value(left), m_Value(shift))) &&
      match(comparison.getOperand(1), m_Shr(m_Value(right), m_Specific(shift)))) {
    return {left, right};
  }
  return {comparison.getOperand(0), comparison.getOperand(1)};
}

// Most subtractions only measure an array, and are then divided by its element's size.
bool isDifference(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::Xor) return true;
  return instruction.getOpcode() == Instruction::Sub &&
         any_of(instruction.users(), IsaPred<ICmpInst, CallInst>);
}

bool comparesAddresses(const Instruction& comparison) {
  if (!isa<ICmpInst, CmpIntrinsic>(comparison) && !isDifference(comparison)) return false;
  const auto [left, right] = comparedWords(comparison);
  if (left->getType()->isPointerTy() && getUnderlyingObject(left) == getUnderlyingObject(right))
    return false;
  return mayBeAddress(left) && mayBeAddress(right);
}

// How hand-written tables begin to hash a pointer. Shifts by more take a counter out of it, and a
// remainder by a small power of two tests its alignment.
bool hashesAddress(const Instruction& instruction) {
  using namespace PatternMatch;  // NOLINT(google-build-using-namespace)
  constexpr std::uint64_t kWidestShift = 32;
  if (!isa<BinaryOperator>(instruction) || !instruction.getType()->isIntegerTy(64)) return false;
  const llvm::Value* word = instruction.getOperand(0);
  const llvm::Value* other = instruction.getOperand(1);
  if (instruction.getOpcode() == Instruction::URem)
    return mayBeAddress(word) && !match(other, m_Power2());
  if (!isa<PtrToIntInst>(word)) return false;
  const auto* constant = dyn_cast<ConstantInt>(other);
  if (instruction.getOpcode() == Instruction::LShr)
    return constant != nullptr && constant->getZExtValue() <= kWidestShift;
  return instruction.getOpcode() == Instruction::Mul ||
         instruction.getOpcode() == Instruction::UDiv;
}

}  // namespace

AddressUses::AddressUses(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (isOwn(instruction)) continue;
    if (comparesAddresses(instruction)) comparisons_.emplace_back(&instruction);
    if (hashesAddress(instruction)) hashes_.emplace_back(&instruction);
  }
}

void AddressUses::instrument() const {
  for (const WeakVH& handle : comparisons_) {
    auto* comparison = cast_or_null<Instruction>(handle);
    if (comparison == nullptr) continue;
    const auto* test = dyn_cast<ICmpInst>(comparison);
    const bool isEquality =
        test != nullptr ? test->isEquality() : comparison->getOpcode() == Instruction::Xor;
    const auto [left, right] = comparedWords(*comparison);
    Builder builder(comparison);
    callHook(builder, isEquality ? Hook::CompareAddresses : Hook::OrderAddresses,
             {toBits(builder, left), toBits(builder, right)});
  }
  for (const WeakVH& handle : hashes_) {
    auto* hash = cast_or_null<Instruction>(handle);
    if (hash == nullptr) continue;
    Builder builder(hash);
    callHook(builder, Hook::HashAddress, hash->getOperand(0));
  }
}

}  // namespace heddle::compile
