#include "compile/passes/loops.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compile/libraries/rust_delays.hpp"
#include "compile/passes/await_loops.hpp"
#include "compile/passes/effects.hpp"
#include "compile/passes/hooks.hpp"
#include "compile/passes/influence.hpp"
#include "compile/passes/loop_counters.hpp"
#include "compile/passes/loop_shape.hpp"
#include "compile/passes/retries.hpp"
#include "compile/passes/simplify.hpp"
#include "compile/passes/weak_exchange.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// All loops are analysed before any is changed.
struct Plan {
  BasicBlock* header = nullptr;
  Instruction* backEdge = nullptr;
  bool mayWait = false;
  bool isCounted = false;
  bool ignoresOverflow = false;  // of a register that is not in `state`
  SmallVector<PHINode*, 4> state;
  std::optional<LoopCounter> counter;
  SmallVector<BasicBlock*, 2> exits;  // if it has a counter
  Instruction* lastScratchStore = nullptr;
  PHINode* reloaded = nullptr;  // one of `state`
};

bool mayObserveOtherThreads(const Instruction& instruction) {
  return instruction.isAtomic() || instruction.isVolatile() ||
         (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction) && !isPure(instruction));
}

// `i + 1` never equals `i`, so a loop that has such a register in its state never waits.
bool alwaysChanges(const PHINode& phi, const Loop& loop) {
  const llvm::Value* next = phi.getIncomingValueForBlock(loop.getLoopLatch());
  if (isNextOfRange(*next, phi)) return true;
  const auto* sum = dyn_cast<BinaryOperator>(next);
  if (sum == nullptr || sum->getOperand(0) != &phi) return false;
  const auto* step = dyn_cast<ConstantInt>(sum->getOperand(1));
  return step != nullptr && !step->isZero() &&
         is_contained({Instruction::Add, Instruction::Sub}, sum->getOpcode());
}

// Whether the block leaves the loop when a register that always changes reaches some bound.
bool endsCount(const BasicBlock& exiting, const Loop& loop) {
  const auto* branch = dyn_cast<BranchInst>(exiting.getTerminator());
  const auto* test = branch != nullptr ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  return any_of(loop.getHeader()->phis(), [&](const PHINode& phi) {
    const llvm::Value* next = phi.getIncomingValueForBlock(loop.getLoopLatch());
    if (isNextOfRange(*next, phi)) return cast<Instruction>(next)->getParent() == &exiting;
    return test != nullptr && alwaysChanges(phi, loop) &&
           any_of(test->operand_values(), [&](const llvm::Value* operand) {
             if (isa<CastInst>(operand)) operand = cast<CastInst>(operand)->getOperand(0);
             return operand == &phi || operand == next;
           });
  });
}

// Whether the block can leave the loop other than to fail.
bool hasOrdinaryExit(const BasicBlock& block, const Loop& loop) {
  return any_of(successors(&block), [&](const BasicBlock* next) {
    const auto* invoke = dyn_cast<InvokeInst>(next->getTerminator());
    const BasicBlock* last = invoke != nullptr ? invoke->getNormalDest() : next;
    return !loop.contains(next) && !next->isEHPad() && !isa<UnreachableInst>(last->getTerminator());
  });
}

// Whether it both pauses and looks at something.
bool polls(const Loop& loop) {
  bool pauses = false;
  bool looks = false;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      const bool isHint = hintOf(instruction) != Hint::None;
      pauses |= isHint;
      looks |= !isHint && mayObserveOtherThreads(instruction);
    }
  }
  return pauses && looks;
}

Plan planFor(const Loop& loop, const DominatorTree& dominators,
             const PostDominatorTree& postDominators, const WithoutCounterPanics& view) {
  Plan plan;
  plan.header = loop.getHeader();
  plan.backEdge = loop.getLoopLatch()->getTerminator();
  SmallVector<BasicBlock*, 4> exiting;
  loop.getExitingBlocks(exiting);
  bool onlyCounts = true;
  for (const BasicBlock* block : exiting) {
    const bool counts = endsCount(*block, loop);
    plan.isCounted |= counts;
    onlyCounts &= counts || !hasOrdinaryExit(*block, loop);
  }
  if (plan.isCounted && onlyCounts && !polls(loop)) return plan;
  // Without registers, even a loop that only reads plain memory, or does nothing, may be waiting.
  plan.mayWait = plan.header->phis().empty() || any_of(loop.blocks(), [](const BasicBlock* block) {
                   return any_of(*block, mayObserveOtherThreads);
                 });
  if (!plan.mayWait) return plan;
  plan.lastScratchStore = lastScratchStore(loop);
  for (PHINode& phi : plan.header->phis()) {
    bool isState = decides(phi, loop, postDominators);
    if (isState && !plan.counter) {
      plan.counter = asCounter(phi, loop, dominators, postDominators, view);
      isState = !plan.counter;
    }
    if (!isState) {
      plan.ignoresOverflow |= view.mayOverflow(phi) && phi.getType()->getScalarSizeInBits() < 64;
      continue;
    }
    plan.state.push_back(&phi);
    if (isReloaded(phi, loop)) plan.reloaded = &phi;
    if (alwaysChanges(phi, loop)) plan.mayWait = false;
  }
  if (plan.mayWait && plan.counter) loop.getUniqueExitBlocks(plan.exits);
  erase_if(plan.exits, [&](BasicBlock* exit) {
    return any_of(predecessors(exit), [&](const BasicBlock* from) { return !loop.contains(from); });
  });
  return plan;
}

SmallVector<Plan, 4> planLoops(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  // Only now, since a loop may lie in what handles such a panic, and it must still be counted.
  const WithoutCounterPanics view(function, dominators);
  const PostDominatorTree postDominators(function);
  SmallVector<Plan, 4> plans;
  for (const Loop* loop : loops.getLoopsInPreorder())
    plans.push_back(planFor(*loop, dominators, postDominators, view));
  return plans;
}

llvm::Value* sameBits(Builder& builder, llvm::Value* left, llvm::Value* right) {
  Type* type = left->getType();
  if (!type->isAggregateType()) {
    return builder.CreateICmpEQ(toBits(builder, left), toBits(builder, right));
  }
  llvm::Value* same = builder.getTrue();
  const unsigned count =
      type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
  for (unsigned i = 0; i < count; ++i) {
    llvm::Value* leftPart = builder.CreateExtractValue(left, i);
    same =
        builder.CreateAnd(sameBits(builder, leftPart, builder.CreateExtractValue(right, i)), same);
  }
  return same;
}

llvm::Value* allUnchanged(Builder& builder, ArrayRef<PHINode*> phis, const BasicBlock* latch) {
  llvm::Value* all = nullptr;
  for (PHINode* phi : phis) {
    llvm::Value* same = sameBits(builder, phi, phi->getIncomingValueForBlock(latch));
    all = all == nullptr ? same : builder.CreateAnd(all, same);
  }
  return all != nullptr ? all : builder.getTrue();
}

// Leaves the builder in a block that runs before `before` when the condition holds.
void enterIf(Builder& builder, llvm::Value* condition, Instruction* before) {
  BasicBlock* fork = before->getParent();
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(condition, before->getIterator(), /*Unreachable=*/false,
                                MDBuilder(before->getContext()).createUnlikelyBranchWeights()));
  markOwn(fork->getTerminator());
}

// A register that is zero on entry to the loop. Its value on the back edge is set later.
PHINode* addRegister(BasicBlock* header, const Twine& name) {
  Builder builder(header, header->begin());
  PHINode* phi = builder.CreatePHI(builder.getInt64Ty(), 2, name);
  for (BasicBlock* from : predecessors(header)) phi->addIncoming(builder.getInt64(0), from);
  return phi;
}

// `hash` is null at first, so that a single word stands for itself.
void addToHash(Builder& builder, llvm::Value*& hash, llvm::Value* value) {
  Type* type = value->getType();
  if (type->isAggregateType()) {
    const unsigned count =
        type->isStructTy() ? type->getStructNumElements() : type->getArrayNumElements();
    for (unsigned i = 0; i < count; ++i)
      addToHash(builder, hash, builder.CreateExtractValue(value, i));
    return;
  }
  llvm::Value* bits = toBits(builder, value);
  for (unsigned shift = 0; shift < bits->getType()->getIntegerBitWidth(); shift += 64) {
    llvm::Value* word = builder.CreateZExtOrTrunc(
        shift != 0 ? builder.CreateLShr(bits, shift) : bits, builder.getInt64Ty());
    if (hash != nullptr) {
      for (const std::uint64_t factor : {0xbf58'476d'1ce4'e5b9, 0x94d0'49bb'1331'11eb}) {
        hash = builder.CreateXor(hash, builder.CreateLShr(hash, 31));
        hash = builder.CreateMul(hash, builder.getInt64(factor));
      }
      word = builder.CreateAdd(hash, word);
    }
    hash = word;
  }
}

llvm::Value* describeCounter(Builder& builder, const LoopCounter& counter, llvm::Value* next) {
  AllocaInst* record = makeBuffer(
      *counter.phi->getFunction(),
      offsetof(abi::Counter, values) + 8 * (counter.thresholds.size() + counter.remainders.size()),
      Align(8));
  const auto put = [&](std::size_t offset, llvm::Value* value) {
    markOwn(builder.CreateStore(builder.CreateZExtOrTrunc(value, builder.getInt64Ty()),
                                builder.CreateConstGEP1_64(builder.getInt8Ty(), record, offset)));
  };
  const auto putConstant = [&](std::size_t offset, std::uint64_t value) {
    put(offset, builder.getInt64(value));
  };
  const auto& type = *cast<IntegerType>(counter.phi->getType());
  put(offsetof(abi::Counter, before), counter.phi);
  put(offsetof(abi::Counter, after), next);
  putConstant(offsetof(abi::Counter, step), counter.step);
  putConstant(offsetof(abi::Counter, mask), type.getBitMask());
  putConstant(offsetof(abi::Counter, hasLimit), counter.overflowsAsSigned ? 1 : 0);
  putConstant(offsetof(abi::Counter, limit),
              counter.overflowsAsSigned == true ? type.getSignBit() : 0);
  putConstant(offsetof(abi::Counter, modulus), counter.modulus);
  putConstant(offsetof(abi::Counter, thresholds), counter.thresholds.size());
  putConstant(offsetof(abi::Counter, remainders), counter.remainders.size());
  std::size_t offset = offsetof(abi::Counter, values);
  for (const auto& [base, distance] : counter.thresholds) {
    llvm::Value* wide = builder.CreateZExtOrTrunc(base, builder.getInt64Ty());
    put(std::exchange(offset, offset + 8), builder.CreateAdd(wide, builder.getInt64(distance)));
  }
  for (const std::uint64_t remainder : counter.remainders)
    putConstant(std::exchange(offset, offset + 8), remainder);
  return record;
}

// Returns the record that the runtime keeps for each passage through the loop.
llvm::Value* reportRounds(const Plan& plan, llvm::Value* mark) {
  BasicBlock* latch = plan.backEdge->getParent();
  AllocaInst* visit = makeBuffer(*latch->getParent(), abi::kVisitSize, Align(8));
  Builder builder(plan.backEdge);
  for (BasicBlock* from : predecessors(plan.header)) {
    if (from != latch)
      markOwn(Builder(from->getTerminator()).CreateStore(builder.getInt64(0), visit));
  }
  llvm::Value* before = plan.state.empty() ? builder.getInt64(0) : nullptr;
  llvm::Value* after = before;
  for (PHINode* phi : plan.state) {
    addToHash(builder, before, phi);
    addToHash(builder, after, phi->getIncomingValueForBlock(latch));
  }
  PHINode* count = plan.counter ? plan.counter->phi : nullptr;
  llvm::Value* counter =
      plan.counter ? describeCounter(builder, *plan.counter, count->getIncomingValueForBlock(latch))
                   : Constant::getNullValue(builder.getPtrTy());
  if (plan.ignoresOverflow) callRuntime(builder, "__heddle_counter_is_watchdog");
  CallInst* next = callHook(builder, Hook::LoopRound, {visit, mark, before, after, counter});
  if (count == nullptr) return visit;
  // Written as a sum until time_terms.cpp has seen it, since the counter may hold a time.
  llvm::Value* stepped = count->getIncomingValueForBlock(latch);
  llvm::Value* skipped = builder.CreateSub(builder.CreateTrunc(next, count->getType()), stepped);
  markOwn(cast<Instruction>(skipped));
  count->setIncomingValueForBlock(latch, builder.CreateAdd(stepped, skipped));
  return visit;
}

void reportFailedAttempts(const Plan& plan, llvm::Value* mark) {
  llvm::Value* afterScratch = mark;
  if (plan.lastScratchStore != nullptr) {
    Builder builder(plan.lastScratchStore->getNextNode());
    afterScratch = loadState(builder, offsetof(abi::State, mark));
  }
  Builder builder(plan.backEdge);
  BasicBlock* latch = plan.backEdge->getParent();
  SmallVector<PHINode*, 4> others(plan.state);
  if (plan.counter) others.push_back(plan.counter->phi);
  erase(others, plan.reloaded);
  llvm::Value* isRedundant = allUnchanged(builder, others, latch);
  llvm::Value* reloaded = builder.getFalse();
  if (plan.reloaded != nullptr) {
    // An iteration that the runtime took back leaves the mark as it was, and does not count.
    BasicBlock* entry =
        plan.reloaded->getIncomingBlock(plan.reloaded->getIncomingBlock(0) == latch ? 1 : 0);
    Builder beforeLoop(entry->getTerminator());
    llvm::Value* firstMark = loadState(beforeLoop, offsetof(abi::State, mark));
    reloaded = builder.CreateNot(allUnchanged(builder, plan.reloaded, latch));
    llvm::Value* isLate = builder.CreateAnd(reloaded, builder.CreateICmpNE(mark, firstMark));
    isRedundant = builder.CreateAnd(isRedundant, builder.CreateNot(isLate));
  }
  enterIf(builder, isRedundant, plan.backEdge);
  callHook(builder, Hook::LoopRetry, {mark, afterScratch, reloaded});
}

void countIterations(const Plan& plan, llvm::Value* mark) {
  Builder builder(plan.backEdge);
  PHINode* count = addRegister(plan.header, "count");
  llvm::Value* next = builder.CreateAdd(count, builder.getInt64(1));
  llvm::Value* limit = loadState(builder, offsetof(abi::State, loopLimit));
  enterIf(builder, builder.CreateICmpUGT(next, limit), plan.backEdge);
  callHook(builder, Hook::LoopLimit, {next, mark, builder.getInt1(plan.isCounted)});
  count->setIncomingValueForBlock(plan.backEdge->getParent(), next);
}

bool hasCycle(const Function& function) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

void takeShortcuts(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    strengthenWeakExchanges(*loop, loops);
    if (loop->isInnermost()) convertToAwait(*loop, dominators);
  }
}

void instrumentCycles(Function& function, PassRunner& runner) {
  if (!hasCycle(function)) return;
  shapeLoops(function, runner);
  takeShortcuts(function);
  // An await that decides its loop's exit has left a constant condition behind.
  simplify(function);
  if (!hasCycle(function)) return;
  shapeLoops(function, runner);

  for (const Plan& plan : planLoops(function)) {
    Builder builder(plan.header, plan.header->getFirstInsertionPt());
    llvm::Value* mark = loadState(builder, offsetof(abi::State, mark));
    if (plan.mayWait) storeState(builder, offsetof(abi::State, loopHead), mark);
    // A waiting iteration blocks first, and so never counts against the limit.
    llvm::Value* visit = plan.mayWait ? reportRounds(plan, mark) : nullptr;
    if (plan.mayWait && (plan.lastScratchStore != nullptr || plan.reloaded != nullptr)) {
      reportFailedAttempts(plan, mark);
    }
    countIterations(plan, mark);
    for (BasicBlock* exit : plan.exits) {
      builder.SetInsertPoint(exit->getFirstInsertionPt());
      callHook(builder, Hook::LoopExit, visit);
    }
  }
}

}  // namespace

void instrumentLoops(Function& function, PassRunner& runner) {
  instrumentCycles(function, runner);
  hideInertChanges(function);
}

}  // namespace heddle::compile
