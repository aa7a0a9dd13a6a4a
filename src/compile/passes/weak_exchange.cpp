#include "compile/passes/weak_exchange.hpp"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/Instructions.h>

#include "compile/passes/effects.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

bool isHarmless(const Instruction& instruction) {
  return isPure(instruction) || isJump(instruction) || instruction.isLifetimeStartOrEnd() ||
         (hintOf(instruction) == Hint::Yield && instruction.use_empty());
}

// Whether running from the loop's head to the exchange twice is the same as running it once.
// Stores that no load precedes depend on the loop's registers alone, so they repeat exactly.
bool hasIdempotentApproach(const AtomicCmpXchgInst& exchange, const Loop& loop,
                           const LoopInfo& loops) {
  struct Point {
    const Instruction* last;
    bool beforeStore;
  };
  SmallDenseSet<std::pair<const BasicBlock*, unsigned>, 8> seen;
  SmallVector<Point, 8> pending{{&exchange, false}};
  while (!pending.empty()) {
    auto [instruction, beforeStore] = pending.pop_back_val();
    const BasicBlock* block = instruction->getParent();
    if (loops.getLoopFor(block) != &loop) return false;
    for (; instruction != nullptr; instruction = instruction->getPrevNode()) {
      if (instruction == &exchange || isHarmless(*instruction)) continue;
      if (instruction->isVolatile() && !instruction->isAtomic()) return false;
      if (isa<StoreInst>(instruction) && !instruction->isAtomic()) {
        beforeStore = true;
      } else if (!isa<LoadInst>(instruction) || beforeStore) {
        return false;
      }
    }
    if (block == loop.getHeader()) continue;
    for (const BasicBlock* from : predecessors(block)) {
      if (seen.insert({from, beforeStore}).second)
        pending.push_back({from->getTerminator(), beforeStore});
    }
  }
  return true;
}

// Runs the rest of the iteration symbolically, from a failure that read the expected value.
class SpuriousFailure {
 public:
  explicit SpuriousFailure(AtomicCmpXchgInst& exchange) : exchange_(exchange) {}

  bool repeatsIteration(const Loop& loop) {
    SmallPtrSet<const BasicBlock*, 8> seen;
    Instruction* next = exchange_.getNextNode();
    while (true) {
      for (; !next->isTerminator(); next = next->getNextNode()) {
        if (!isHarmless(*next) || next->isIntDivRem()) return false;
        evaluate(*next);
      }
      BasicBlock* from = next->getParent();
      BasicBlock* to = successorTaken(*next);
      if (to == loop.getHeader()) {
        return all_of(to->phis(), [&](PHINode& phi) {
          return valueOf(phi.getIncomingValueForBlock(from)) == &phi;
        });
      }
      if (to == nullptr || !loop.contains(to) || !seen.insert(to).second) return false;
      for (PHINode& phi : to->phis()) {
        Value* incoming = valueOf(phi.getIncomingValueForBlock(from));
        known_[&phi] = incoming;
      }
      next = &*to->getFirstNonPHIIt();
    }
  }

 private:
  Value* valueOf(Value* value) const { return known_.lookup_or(value, value); }

  void evaluate(Instruction& instruction) {
    if (isa<CallBase>(instruction)) return;
    SmallVector<Value*, 4> operands;
    for (Value* operand : instruction.operand_values()) operands.push_back(valueOf(operand));
    Value* result = nullptr;
    if (auto* part = dyn_cast<ExtractValueInst>(&instruction);
        part != nullptr && operands[0] == &exchange_) {
      result = part->getIndices()[0] == 0 ? exchange_.getCompareOperand()
                                          : ConstantInt::getFalse(part->getContext());
    } else {
      const SimplifyQuery query = SimplifyQuery(instruction.getDataLayout()).getWithoutUndef();
      result = simplifyInstructionWithOperands(&instruction, operands, query);
    }
    if (result == nullptr) return;
    result = valueOf(result);
    known_[&instruction] = result;
  }

  // Null if it is not known.
  BasicBlock* successorTaken(Instruction& last) const {
    if (!isJump(last)) return nullptr;
    if (last.getNumSuccessors() == 1) return last.getSuccessor(0);
    auto* condition = dyn_cast<ConstantInt>(valueOf(last.getOperand(0)));
    if (condition == nullptr) return nullptr;
    if (auto* choice = dyn_cast<SwitchInst>(&last)) {
      return choice->findCaseValue(condition)->getCaseSuccessor();
    }
    return last.getSuccessor(condition->isOne() ? 0 : 1);
  }

  AtomicCmpXchgInst& exchange_;
  DenseMap<Value*, Value*> known_;
};

}  // namespace

void strengthenWeakExchanges(const Loop& loop, const LoopInfo& loops) {
  for (BasicBlock* block : loop.blocks()) {
    for (Instruction& instruction : *block) {
      auto* exchange = dyn_cast<AtomicCmpXchgInst>(&instruction);
      if (exchange != nullptr && exchange->isWeak() &&
          hasIdempotentApproach(*exchange, loop, loops) &&
          SpuriousFailure(*exchange).repeatsIteration(loop)) {
        exchange->setWeak(false);
      }
    }
  }
}

}  // namespace heddle::compile
