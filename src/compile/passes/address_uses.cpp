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

// The argument that a library's function hashes or writes as text, which may be a pointer or a
// thread's identifier.
std::optional<unsigned> hashedArgument(StringRef name) {
  const bool isRustHash = name.contains("11write_usize") || name.contains("9write_u64");
  const bool isCxxHash = name.starts_with("_ZNKSt4hashIP") && name.contains("EclE");
  if (isRustHash || isCxxHash || name == "_ZNSolsEPKv" || name == "_ZNSolsEm") return 1;
  if (name.contains("3fmt17pointer_fmt_inner") || name == "_ZNSt7__cxx119to_stringEm") return 0;
  return std::nullopt;
}

void watchArgument(Instruction& before, llvm::Value* argument) {
  if (!argument->getType()->isPointerTy() && !argument->getType()->isIntegerTy(64)) return;
  Builder builder(&before);
  callHook(builder, Hook::HashAddress, toBits(builder, argument));
}

// libstdc++ hashes a thread's identifier as bytes.
void watchHashedWords(Function& hashBytes) {
  for (User* user : hashBytes.users()) {
    auto* call = dyn_cast<CallBase>(user);
    if (call == nullptr || call->getCalledFunction() != &hashBytes) continue;
    const auto* size = dyn_cast<ConstantInt>(call->getArgOperand(1));
    if (size == nullptr || !size->equalsInt(sizeof(std::uint64_t))) continue;
    Builder builder(call);
    watchArgument(*call, builder.CreateLoad(builder.getInt64Ty(), call->getArgOperand(0)));
  }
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

void watchHashFunctions(Module& module) {
  for (Function& function : module) {
    if (function.getName() == "_ZNSt10_Hash_impl4hashEPKvmm") watchHashedWords(function);
    const std::optional<unsigned> index = hashedArgument(function.getName());
    if (!index) continue;
    const unsigned position = *index + (function.hasStructRetAttr() ? 1 : 0);
    if (position >= function.arg_size()) continue;
    if (!function.isDeclaration()) {
      watchArgument(*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
                    function.getArg(position));
      continue;
    }
    for (User* user : function.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call != nullptr && call->getCalledFunction() == &function)
        watchArgument(*call, call->getArgOperand(position));
    }
  }
}

}  // namespace heddle::compile
