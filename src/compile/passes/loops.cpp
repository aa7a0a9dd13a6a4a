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
#include "compile/passes/loop_shape.hpp"
#include "compile/passes/loop_state.hpp"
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
  bool ignoresOverflow = false;  // of a register that is not in `state`
  SmallVector<PHINode*, 4> state;
  SmallVector<PHINode*, 2> backOff;
  SmallVector<BasicBlock*, 2> exits;  // if it has back-off counters
  Instruction* lastScratchStore = nullptr;
  PHINode* reloaded = nullptr;  // one of `state`
};

bool mayObserveOtherThreads(const Instruction& instruction) {
  return instruction.isAtomic() || instruction.isVolatile() ||
         (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction) && !isPure(instruction));
}

// `i + 1` never equals `i`, so a loop that has such a register in its state never waits.
bool alwaysChanges(const PHINode* phi, const BasicBlock* latch) {
  const auto* next = dyn_cast<BinaryOperator>(phi->getIncomingValueForBlock(latch));
  if (next == nullptr || next->getOperand(0) != phi) return false;
  const auto* step = dyn_cast<ConstantInt>(next->getOperand(1));
  return step != nullptr && !step->isZero() &&
         is_contained({Instruction::Add, Instruction::Sub}, next->getOpcode());
}

Plan planFor(const Loop& loop, const PostDominatorTree& postDominators,
             const WithoutCounterPanics& view) {
  Plan plan;
  plan.header = loop.getHeader();
  plan.backEdge = loop.getLoopLatch()->getTerminator();
  // Without registers, even a loop that only reads plain memory, or does nothing, may be waiting.
  plan.mayWait = plan.header->phis().empty() || any_of(loop.blocks(), [](const BasicBlock* block) {
                   return any_of(*block, mayObserveOtherThreads);
                 });
  if (!plan.mayWait) return plan;
  plan.lastScratchStore = lastScratchStore(loop);
  for (PHINode& phi : plan.header->phis()) {
    const Role role = roleOf(phi, loop, postDominators);
    if (role == Role::BackOff) plan.backOff.push_back(&phi);
    if (role != Role::State) {
      plan.ignoresOverflow |= view.mayOverflow(phi);
      continue;
    }
    plan.state.push_back(&phi);
    if (isReloaded(phi, loop)) plan.reloaded = &phi;
    if (alwaysChanges(&phi, loop.getLoopLatch())) plan.mayWait = false;
  }
  if (plan.mayWait && !plan.backOff.empty()) loop.getUniqueExitBlocks(plan.exits);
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
    plans.push_back(planFor(*loop, postDominators, view));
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

void reportIdleIterations(const Plan& plan, llvm::Value* mark) {
  Builder builder(plan.backEdge);
  BasicBlock* latch = plan.backEdge->getParent();
  PHINode* memo = addRegister(plan.header, "memo");
  llvm::Value* counting = builder.CreateNot(allUnchanged(builder, plan.backOff, latch));
  if (!plan.state.empty())
    enterIf(builder, allUnchanged(builder, plan.state, latch), plan.backEdge);
  if (plan.ignoresOverflow) callRuntime(builder, "__heddle_assume_no_overflow");
  CallInst* answer = callHook(builder, Hook::LoopIdle, {mark, memo, counting});
  if (plan.state.empty()) {
    memo->setIncomingValueForBlock(latch, answer);
    return;
  }
  builder.SetInsertPoint(plan.backEdge);
  PHINode* next = builder.CreatePHI(builder.getInt64Ty(), 2);
  next->addIncoming(builder.getInt64(0), latch);
  next->addIncoming(answer, answer->getParent());
  memo->setIncomingValueForBlock(plan.backEdge->getParent(), next);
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
  append_range(others, plan.backOff);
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
  callHook(builder, Hook::LoopLimit, {next, mark});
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

}  // namespace

void instrumentLoops(Function& function, PassRunner& runner) {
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
    if (plan.mayWait) reportIdleIterations(plan, mark);
    if (plan.mayWait && (plan.lastScratchStore != nullptr || plan.reloaded != nullptr)) {
      reportFailedAttempts(plan, mark);
    }
    countIterations(plan, mark);
    for (BasicBlock* exit : plan.exits) {
      builder.SetInsertPoint(exit->getFirstInsertionPt());
      callHook(builder, Hook::LoopExit);
    }
  }
}

}  // namespace heddle::compile
