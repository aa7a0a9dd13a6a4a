#include "compile/passes/retries.hpp"

#include "compile/passes/effects.hpp"
#include "compile/passes/markers.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr unsigned kMaxDepth = 8;

bool isInvariant(const llvm::Value* value, const Loop& loop, unsigned depth = 0) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr || !loop.contains(instruction)) return true;
  return depth < kMaxDepth && isPure(*instruction) && !isa<PHINode>(instruction) &&
         all_of(
             instruction->operand_values(),
             [&](const llvm::Value* operand) { return isInvariant(operand, loop, depth + 1); });
}

// The block that follows in every iteration that has a next one. Unoptimised Rust tests its
// pointers before it stores through them.
BasicBlock* certainSuccessor(BasicBlock& block, const Loop& loop) {
  auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  if (branch == nullptr) return nullptr;
  BasicBlock* next = branch->getSuccessor(0);
  if (branch->isConditional()) {
    if (!isInvariant(branch->getCondition(), loop) ||
        loop.contains(next) == loop.contains(branch->getSuccessor(1))) {
      return nullptr;
    }
    if (!loop.contains(next)) next = branch->getSuccessor(1);
  }
  return next->getSinglePredecessor() != nullptr ? next : nullptr;
}

const llvm::Value* withoutCasts(const llvm::Value* value) {
  while (const auto* conversion = dyn_cast<CastInst>(value)) {
    if (!conversion->isNoopCast(conversion->getDataLayout())) break;
    value = conversion->getOperand(0);
  }
  return value;
}

bool isSameAddress(const llvm::Value* left, const llvm::Value* right, unsigned depth = 0) {
  if (left == right) return true;
  if (isSubscriptMarker(left) && isSubscriptMarker(right)) {
    return cast<User>(left)->getOperand(0) == cast<User>(right)->getOperand(0);
  }
  const auto* first = dyn_cast<GetElementPtrInst>(left);
  const auto* second = dyn_cast<GetElementPtrInst>(right);
  if (first == nullptr || second == nullptr || depth == kMaxDepth ||
      !first->isSameOperationAs(second)) {
    return false;
  }
  return all_of(zip(first->operand_values(), second->operand_values()), [&](const auto& pair) {
    return isSameAddress(std::get<0>(pair), std::get<1>(pair), depth + 1);
  });
}

bool isUsedOnlyBy(const llvm::Value& value, const PHINode& phi) {
  return all_of(value.users(), [&](const User* user) {
    return user == &phi || (isa<CastInst>(user) && isUsedOnlyBy(*user, phi));
  });
}

// Nothing between the load and the loop may make an event.
bool leadsStraightTo(const LoadInst& load, const BasicBlock* entry) {
  const BasicBlock* block = entry;
  for (unsigned depth = 0; block != nullptr && depth < kMaxDepth; ++depth) {
    for (const Instruction& instruction : reverse(*block)) {
      if (&instruction == &load) return true;
      if (instruction.isAtomic() || instruction.isVolatile()) return false;
      if (isa<CallBase>(instruction) && !isPure(instruction) && !instruction.isLifetimeStartOrEnd())
        return false;
    }
    block = block->getSinglePredecessor();
  }
  return false;
}

class Reload {
 public:
  Reload(const PHINode& phi, const LoadInst& first, const Loop& loop)
      : phi_(phi), first_(first), loop_(loop) {}

  bool covers(const llvm::Value* value, unsigned depth = 0) const {
    value = withoutCasts(value);
    if (value == &phi_) return true;
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || !loop_.contains(instruction) || depth == kMaxDepth) return false;
    if (const auto* load = dyn_cast<LoadInst>(instruction)) {
      return rereads(load->getPointerOperand(), load->getOrdering());
    }
    if (const auto* part = dyn_cast<ExtractValueInst>(instruction)) {
      const auto* exchange = dyn_cast<AtomicCmpXchgInst>(part->getAggregateOperand());
      return exchange != nullptr && loop_.contains(exchange) && part->getIndices()[0] == 0 &&
             rereads(exchange->getPointerOperand(), exchange->getFailureOrdering());
    }
    if (const auto* choice = dyn_cast<SelectInst>(instruction)) {
      return covers(choice->getTrueValue(), depth + 1) &&
             covers(choice->getFalseValue(), depth + 1);
    }
    const auto* merge = dyn_cast<PHINode>(instruction);
    return merge != nullptr && merge->getParent() != loop_.getHeader() &&
           all_of(merge->incoming_values(),
                  [&](const llvm::Value* incoming) { return covers(incoming, depth + 1); });
  }

 private:
  // A retry that reads more weakly than the first load has behaviours of its own.
  [[nodiscard]] bool rereads(const llvm::Value* address, AtomicOrdering order) const {
    return isSameAddress(address, first_.getPointerOperand()) &&
           isAtLeastOrStrongerThan(order, first_.getOrdering());
  }

  const PHINode& phi_;
  const LoadInst& first_;
  const Loop& loop_;
};

}  // namespace

Instruction* lastScratchStore(const Loop& loop) {
  Instruction* last = nullptr;
  for (BasicBlock* block = loop.getHeader(); block != nullptr;
       block = certainSuccessor(*block, loop)) {
    for (Instruction& instruction : *block) {
      auto* store = dyn_cast<StoreInst>(&instruction);
      if (store != nullptr && store->isSimple() && isInvariant(store->getPointerOperand(), loop)) {
        last = store;
      } else if (!isPure(instruction) && !isJump(instruction) &&
                 !(isa<LoadInst>(instruction) && instruction.isAtomic())) {
        return last;
      }
    }
  }
  return last;
}

bool isReloaded(const PHINode& phi, const Loop& loop) {
  if (phi.getNumIncomingValues() != 2) return false;
  const unsigned entry = loop.contains(phi.getIncomingBlock(0)) ? 1 : 0;
  const auto* first = dyn_cast<LoadInst>(withoutCasts(phi.getIncomingValue(entry)));
  return first != nullptr && first->isAtomic() && isUsedOnlyBy(*first, phi) &&
         leadsStraightTo(*first, phi.getIncomingBlock(entry)) &&
         Reload(phi, *first, loop).covers(phi.getIncomingValue(1 - entry));
}

}  // namespace heddle::compile
