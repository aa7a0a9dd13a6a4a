#include "compile/libraries/rust_delays.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "compile/libraries/rust_symbols.hpp"
#include "compile/passes/effects.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr std::uint64_t kSmallStart = 1 << 16;
constexpr std::uint64_t kSmallStep = 16;

// Both manglings spell a path as length-prefixed names, but differ around the type's.
bool isChannelBackOff(const Function& function) {
  const StringRef name = function.getName();
  return name.contains("3std4sync4mpmc5utils") && name.contains("7Backoff");
}

bool isAtMost(const llvm::Value* value, std::uint64_t limit) {
  const auto* constant = dyn_cast<ConstantInt>(value);
  return constant != nullptr && constant->getValue().ule(limit);
}

// What `sum` adds a small step to, or null.
llvm::Value* steppedValue(llvm::Value* sum) {
  llvm::Value* from = nullptr;
  llvm::Value* step = nullptr;
  const auto checked =
      m_CombineOr(m_Intrinsic<Intrinsic::sadd_with_overflow>(m_Value(from), m_Value(step)),
                  m_Intrinsic<Intrinsic::uadd_with_overflow>(m_Value(from), m_Value(step)));
  const bool adds =
      match(sum, m_Add(m_Value(from), m_Value(step))) || match(sum, m_ExtractValue(checked));
  return adds && isAtMost(step, kSmallStep) ? from : nullptr;
}

// `seen` receives the values that the counter comes from.
bool isWideCounter(llvm::Value* counter, SmallPtrSetImpl<const llvm::Value*>& seen) {
  if (counter == nullptr || counter->getType()->getScalarSizeInBits() < 32) return false;
  SmallVector<llvm::Value*, 8> pending{counter};
  while (!pending.empty()) {
    llvm::Value* value = pending.pop_back_val();
    if (!seen.insert(value).second || isAtMost(value, kSmallStart)) continue;
    if (auto* phi = dyn_cast<PHINode>(value)) {
      append_range(pending, phi->incoming_values());
    } else if (llvm::Value* from = steppedValue(value)) {
      pending.push_back(from);
    } else {
      return false;
    }
  }
  return true;
}

// rustc tests either the intrinsic's flag or `sum < counter`. Null for another condition.
llvm::Value* counterTestedBy(llvm::Value* condition) {
  llvm::Value* sum = nullptr;
  llvm::Value* counter = nullptr;
  if (match(condition, m_ExtractValue<1>(m_Value()))) return steppedValue(condition);
  const bool compares =
      match(condition, m_SpecificICmp(CmpInst::ICMP_ULT, m_Value(sum), m_Value(counter)));
  return compares && steppedValue(sum) == counter ? counter : nullptr;
}

// As in `if step < 6 { step += 1 }`.
bool isCapped(llvm::Value* counter, const BasicBlock& block, const DominatorTree& dominators) {
  Constant* cap = ConstantInt::get(counter->getType(), kSmallStart);
  for (const DomTreeNode* node = dominators.getNode(&block); node != nullptr;
       node = node->getIDom()) {
    const BasicBlock* fork = node->getBlock()->getSinglePredecessor();
    const auto* test = fork != nullptr ? dyn_cast<BranchInst>(fork->getTerminator()) : nullptr;
    if (test == nullptr || !test->isConditional()) continue;
    for (const auto below : {CmpInst::ICMP_ULT, CmpInst::ICMP_SLT}) {
      if (isImpliedCondition(test->getCondition(), below, counter, cap, block.getDataLayout(),
                             test->getSuccessor(0) == node->getBlock()) == true) {
        return true;
      }
    }
  }
  return false;
}

// A `for` loop steps its range only below the end, so that this check cannot fail.
bool isInRangeStep(const Instruction& instruction) {
  for (const DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt()) {
    const DISubprogram* function = at->getScope()->getSubprogram();
    if (function->getName().starts_with("spec_next") &&
        function->getFilename().ends_with("core/src/iter/range.rs")) {
      return true;
    }
  }
  return false;
}

bool isExhaustiveMatch(const SwitchInst& choice) {
  const DILocation* at = choice.getDebugLoc();
  return at != nullptr && at->getFilename().ends_with(".rs") && choice.getNumCases() > 0 &&
         isa<UnreachableInst>(choice.getDefaultDest()->front());
}

bool panics(const BasicBlock& block) {
  return block.getSinglePredecessor() != nullptr &&
         any_of(block, [](const Instruction& instruction) {
           const auto* call = dyn_cast<CallBase>(&instruction);
           return call != nullptr && call->doesNotReturn() &&
                  call->getCalledOperand()->getName().contains("4core9panicking");
         });
}

// Whether the ranges of its operands show that the branch never goes to this successor.
bool isNeverTaken(BranchInst& check, unsigned index, LazyValueInfo& ranges) {
  const auto rangeOf = [&](llvm::Value* value) {
    return ranges.getConstantRange(value, &check, /*UndefAllowed=*/false);
  };
  WithOverflowInst* checked = nullptr;
  if (match(check.getCondition(), m_ExtractValue<1>(m_WithOverflowInst(checked)))) {
    return index == 0 &&
           ConstantRange::makeGuaranteedNoWrapRegion(
               checked->getBinaryOp(), rangeOf(checked->getRHS()), checked->getNoWrapKind())
               .contains(rangeOf(checked->getLHS()));
  }
  auto* test = dyn_cast<ICmpInst>(check.getCondition());
  return test != nullptr && test->getOperand(0)->getType()->isIntegerTy() &&
         rangeOf(test->getOperand(0))
             .icmp(index == 0 ? test->getInversePredicate() : test->getPredicate(),
                   rangeOf(test->getOperand(1)));
}

// Only a function that pauses is worth the analysis.
SmallPtrSet<const BasicBlock*, 8> findImpossiblePanics(Function& function) {
  SmallPtrSet<const BasicBlock*, 8> impossible;
  const auto pauses = [](const Instruction& each) { return hintOf(each) != Hint::None; };
  if (none_of(instructions(function), pauses)) return impossible;
  AssumptionCache assumptions(function);
  LazyValueInfo ranges(&assumptions, &function.getDataLayout());
  for (BasicBlock& block : function) {
    auto* check = dyn_cast<BranchInst>(block.getTerminator());
    if (check == nullptr || !check->isConditional()) continue;
    for (const unsigned index : {0, 1}) {
      if (panics(*check->getSuccessor(index)) && isNeverTaken(*check, index, ranges))
        impossible.insert(check->getSuccessor(index));
    }
  }
  return impossible;
}

}  // namespace

bool isNextOfRange(const llvm::Value& next, const PHINode& counter) {
  const auto* merge = dyn_cast<PHINode>(&next);
  return merge != nullptr && merge->getNumIncomingValues() == 2 &&
         any_of(merge->incoming_values(), [&](llvm::Value* incoming) {
           return steppedValue(incoming) == &counter && isInRangeStep(*cast<Instruction>(incoming));
         });
}

const LoadInst* findCountCheckedBy(const Instruction& branch) {
  const auto* check = dyn_cast<BranchInst>(&branch);
  if (check == nullptr || !panics(*check->getSuccessor(0))) return nullptr;
  const auto* load = dyn_cast_or_null<LoadInst>(counterTestedBy(check->getCondition()));
  return load != nullptr && load->getType()->getScalarSizeInBits() >= 32 ? load : nullptr;
}

bool isSmallOrStepped(const llvm::Value& value, const llvm::Value& address) {
  const auto* load = dyn_cast_or_null<LoadInst>(steppedValue(const_cast<llvm::Value*>(&value)));
  return isAtMost(&value, kSmallStart) ||
         (load != nullptr && load->getPointerOperand() == &address);
}

void shortenChannelBackOff(Module& module) {
  SmallVector<Function*, 2> delays;
  for (Function& function : module) {
    if (function.isDeclaration() || !isChannelBackOff(function)) continue;
    const StringRef name = function.getName();
    if (name.contains("10spin_light") || name.contains("10spin_heavy")) {
      delays.push_back(&function);
    } else if (!name.contains("7Backoff3new")) {
      return;  // in this release, something else may read the count
    }
  }
  for (Function* delay : delays) {
    Builder builder(&emptyBody(*delay));
    callHook(builder, Hook::Pause);
    builder.CreateRetVoid();
  }
}

WithoutCounterPanics::WithoutCounterPanics(Function& function, const DominatorTree& dominators) {
  const auto impossible = findImpossiblePanics(function);
  for (BasicBlock& block : function) {
    if (auto* match = dyn_cast<SwitchInst>(block.getTerminator());
        match != nullptr && isExhaustiveMatch(*match)) {
      removed_.push_back({match, 0, match->getDefaultDest(), match->getCondition()});
      match->setDefaultDest(match->getSuccessor(1));
    }
    auto* check = dyn_cast<BranchInst>(block.getTerminator());
    if (check == nullptr || !check->isConditional()) continue;
    for (const unsigned index : {0, 1}) {
      BasicBlock* panic = check->getSuccessor(index);
      if (!panics(*panic)) continue;
      if (!isInRangeStep(*check) && !impossible.contains(panic)) {
        llvm::Value* counter = index == 0 ? counterTestedBy(check->getCondition()) : nullptr;
        SmallPtrSet<const llvm::Value*, 8> sources;
        if (!isWideCounter(counter, sources)) continue;
        if (!isCapped(counter, block, dominators)) mayOverflow_.insert_range(sources);
      }
      removed_.push_back({check, index, panic, check->getCondition()});
      check->setSuccessor(index, check->getSuccessor(1 - index));
      check->setCondition(ConstantInt::getTrue(function.getContext()));
      break;
    }
  }
}

WithoutCounterPanics::~WithoutCounterPanics() {
  for (const Edge& edge : removed_) {
    edge.check->setSuccessor(edge.index, edge.panic);
    edge.check->setOperand(0, edge.condition);
  }
}

}  // namespace heddle::compile
