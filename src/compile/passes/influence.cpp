#include "compile/passes/influence.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <map>

#include "compile/libraries/rust_delays.hpp"
#include "compile/passes/effects.hpp"
#include "compile/passes/hooks.hpp"
#include "compile/passes/markers.hpp"
#include "compile/passes/variable_uses.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr StringLiteral kInert = "heddle.inert";
// A slice that grows past this many instructions counts as deciding.
constexpr unsigned kMaxMembers = 400;

// Null if the function's branches are not worth following.
using TreeFinder = function_ref<const PostDominatorTree*(const Function&)>;

// The generator from which the instruction draws: its address, or null for one of the C library's.
std::optional<const llvm::Value*> generatorOf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr) return std::nullopt;
  const StringRef name = callee->getName();
  if (name.contains("23mersenne_twister_engine") && name.contains("Ecl")) {  // operator()
    if (name.starts_with("_ZNSt23mersenne_twister_engine")) return call->getArgOperand(0);
    if (name.starts_with("_ZNSt24uniform_int_distribution")) return call->getArgOperand(1);
  }
  if (!callee->isDeclaration()) return std::nullopt;
  if (name == "rand_r" && call->arg_size() == 1) return call->getArgOperand(0);
  const bool isHidden = is_contained({"rand", "random", "arc4random", "arc4random_uniform"}, name);
  return isHidden ? std::optional<const llvm::Value*>(nullptr) : std::nullopt;
}

// Whether nothing but its seeding and its draws can touch the generator.
bool isOnlyDrawnFrom(const llvm::Value* generator) {
  if (generator == nullptr) return true;
  return isa<AllocaInst>(generator) && all_of(generator->users(), [&](const User* user) {
           if (const auto* store = dyn_cast<StoreInst>(user))
             return store->getValueOperand() != generator;
           const auto* call = dyn_cast<CallBase>(user);
           const StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
           return isa<LifetimeIntrinsic>(user) ||
                  generatorOf(*cast<Instruction>(user)) == generator ||
                  (name.starts_with("_ZNSt23mersenne_twister_engine") && name.contains("E4seedE"));
         });
}

// Whether the block heads a loop that takes steps of one up to a bound, and so ends.
bool countsToBound(const BasicBlock& header) {
  using namespace PatternMatch;  // NOLINT(google-build-using-namespace)
  return any_of(header.phis(), [](const PHINode& phi) {
    const auto isBound = [](const User* user) {
      const auto* test = dyn_cast<ICmpInst>(user);
      return test != nullptr &&
             (test->isStrictPredicate() || test->getPredicate() == CmpInst::ICMP_NE);
    };
    return any_of(phi.incoming_values(), [&](llvm::Value* next) {
      return isNextOfRange(*next, phi) ||
             (match(next, m_Add(m_Specific(&phi), m_CombineOr(m_One(), m_AllOnes()))) &&
              (any_of(phi.users(), isBound) || any_of(next->users(), isBound)));
    });
  });
}

// Whether every way through these blocks comes out of them.
bool alwaysEnds(SmallPtrSet<const BasicBlock*, 8> blocks) {
  blocks.remove_if([](const BasicBlock* block) { return countsToBound(*block); });
  const auto isLast = [&](const BasicBlock* block) {
    return none_of(successors(block),
                   [&](const BasicBlock* next) { return blocks.contains(next); });
  };
  for (auto last = find_if(blocks, isLast); last != blocks.end(); last = find_if(blocks, isLast))
    blocks.erase(*last);
  return blocks.empty();
}

// The least number cannot be divided by -1.
bool isSafeDividend(const Use& use) {
  const auto& division = *cast<Instruction>(use.getUser());
  if (!division.isIntDivRem() || use.getOperandNo() != 0) return false;
  const llvm::Value* divisor = division.getOperand(1);
  if (isHiddenDivisor(divisor)) divisor = cast<User>(divisor)->getOperand(0);
  return !isa<ConstantInt>(divisor) || !cast<ConstantInt>(divisor)->isMinusOne();
}

bool mayFail(const Instruction& instruction) {
  return instruction.isIntDivRem()
             ? !isa<ConstantInt>(instruction.getOperand(1))
             : isSubscriptMarker(&instruction) || isExtentMarker(&instruction) ||
                   isRequirement(&instruction);
}

bool isQuiet(const Instruction& instruction) {
  return hintOf(instruction) != Hint::None || onlyPrints(instruction);
}

// Rust checks each step of a count. That of a wide one which starts small is a watchdog.
bool isWatchdog(const Instruction& branch) {
  const LoadInst* count = findCountCheckedBy(branch);
  const auto* local = count != nullptr ? dyn_cast<AllocaInst>(count->getPointerOperand()) : nullptr;
  return local != nullptr && all_of(local->users(), [&](const User* user) {
           const auto* store = dyn_cast<StoreInst>(user);
           return store == nullptr || store->getPointerOperand() != local ||
                  isSmallOrStepped(*store->getValueOperand(), *local);
         });
}

// Everything that some values can influence. Each method returns whether all is still harmless.
class Slice {
 public:
  Slice(const Loop* loop, TreeFinder findTree) : loop_(loop), findTree_(findTree) {}

  void add(const Instruction& instruction) {
    if (members_.insert(&instruction).second) pending_.push_back(&instruction);
  }

  bool addVariable(const StoreInst& store) {
    const std::optional<Loads> loads = findLoadsOf(store);
    if (!loads) return false;
    for (const LoadInst* load : *loads) add(*load);
    return true;
  }

  bool follow(const Use& use) {
    const auto& user = *cast<Instruction>(use.getUser());
    if (isJump(user)) return isWatchdog(user) || followBranch(*user.getParent());
    if (const auto* store = dyn_cast<StoreInst>(&user))
      return use.getOperandNo() == 0 && (isInert(*store) || addVariable(*store));
    if (isPure(user) ? mayFail(user) && !isSafeDividend(use) : !isQuiet(user)) return false;
    add(user);
    return true;
  }

  bool finish() {
    while (!pending_.empty()) {
      if (members_.size() > kMaxMembers ||
          !all_of(pending_.pop_back_val()->uses(), [&](const Use& use) { return follow(use); })) {
        return false;
      }
    }
    return true;
  }

 private:
  // The ways out of `fork` must meet again in this iteration, having only passed time. The values
  // that depend on the way taken join the slice.
  bool followBranch(const BasicBlock& fork) {
    const PostDominatorTree* tree = findTree_(*fork.getParent());
    const DomTreeNode* node = tree != nullptr ? tree->getNode(&fork) : nullptr;
    const BasicBlock* join = node != nullptr ? node->getIDom()->getBlock() : nullptr;
    if (join == nullptr) return false;
    if (loop_ != nullptr && loop_->contains(&fork) && !loop_->contains(join)) return false;

    SmallPtrSet<const BasicBlock*, 8> between;
    SmallVector<const BasicBlock*, 8> pending(successors(&fork));
    while (!pending.empty()) {
      const BasicBlock* block = pending.pop_back_val();
      if (block == join || !between.insert(block).second) continue;
      if (loop_ != nullptr && block == loop_->getHeader()) return false;
      if (!all_of(*block, [&](const Instruction& each) { return addConditional(each); }))
        return false;
      append_range(pending, successors(block));
    }
    for (const PHINode& phi : join->phis()) add(phi);
    return alwaysEnds(std::move(between));
  }

  bool addConditional(const Instruction& instruction) {
    if (isJump(instruction) || instruction.isLifetimeStartOrEnd()) return true;
    const bool isHarmless =
        isPure(instruction)
            ? !mayFail(instruction)
            : isQuiet(instruction) || (generatorOf(instruction) && isInert(instruction));
    if (isHarmless) {
      add(instruction);
      return true;
    }
    // Another thread could race with a store to a global that only a late round makes.
    const auto* store = dyn_cast<StoreInst>(&instruction);
    return store != nullptr && isa<AllocaInst>(store->getPointerOperand()) && addVariable(*store);
  }

  const Loop* loop_;
  TreeFinder findTree_;
  SmallPtrSet<const Instruction*, 16> members_;
  SmallVector<const Instruction*, 16> pending_;
};

bool isChecked(const BasicBlock& block) {
  const BasicBlock* check = block.getSinglePredecessor();
  return check != nullptr && findCountCheckedBy(*check->getTerminator()) != nullptr;
}

template <typename Start>
bool decidesInLoop(const Loop& loop, const PostDominatorTree& postDominators, Start start) {
  const auto findTree = [&](const Function& function) {
    return &function == loop.getHeader()->getParent() ? &postDominators : nullptr;
  };
  Slice slice(&loop, findTree);
  return !start(slice) || !slice.finish();
}

// Whether the stored value was worked out from what the same place held, as a count is.
bool isUpdate(const StoreInst& store, const llvm::Value* value, unsigned depth = 0) {
  constexpr unsigned kMaxDepth = 4;
  if (const auto* load = dyn_cast<LoadInst>(value))
    return load->getPointerOperand() == store.getPointerOperand();
  const auto* step = dyn_cast<Instruction>(value);
  return step != nullptr && depth < kMaxDepth && isPure(*step) &&
         any_of(
             step->operand_values(),
             [&](const llvm::Value* operand) { return isUpdate(store, operand, depth + 1); });
}

}  // namespace

bool decides(const Instruction& value, const Loop& loop, const PostDominatorTree& postDominators) {
  return decidesInLoop(loop, postDominators, [&](Slice& slice) {
    slice.add(value);
    return true;
  });
}

bool decides(const Use& use, const Loop& loop, const PostDominatorTree& postDominators) {
  return decidesInLoop(loop, postDominators, [&](Slice& slice) { return slice.follow(use); });
}

void markInertOperations(Module& module) {
  std::map<const Function*, std::optional<PostDominatorTree>> trees;
  const auto findTree = [&](const Function& function) -> const PostDominatorTree* {
    const auto [entry, isNew] = trees.try_emplace(&function);
    if (isNew && any_of(instructions(function), isQuiet))
      entry->second.emplace(const_cast<Function&>(function));
    return entry->second ? &*entry->second : nullptr;
  };
  const auto mark = [&](Instruction* instruction) {
    instruction->setMetadata(kInert, MDNode::get(module.getContext(), {}));
  };
  // A draw changes all later ones, so it is inert only if those are too.
  std::map<const llvm::Value*, SmallVector<Instruction*, 2>> draws;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      Slice slice(nullptr, findTree);
      if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
        const bool mayBeStatistic =
            isa<Constant>(store->getPointerOperand()) || isUpdate(*store, store->getValueOperand());
        if (mayBeStatistic && slice.addVariable(*store) && slice.finish()) mark(&instruction);
      } else if (instruction.isAtomic() && isa<LoadInst, AtomicRMWInst>(instruction)) {
        slice.add(instruction);
        if (slice.finish()) mark(&instruction);
      } else if (const auto generator = generatorOf(instruction)) {
        draws[*generator].push_back(&instruction);
      }
    }
  }
  for (const auto& [generator, calls] : draws) {
    Slice slice(nullptr, findTree);
    for (const Instruction* call : calls) slice.add(*call);
    if (isOnlyDrawnFrom(generator) && slice.finish()) for_each(calls, mark);
  }
}

bool isInert(const Instruction& instruction) { return instruction.hasMetadata(kInert); }

void hideInertChanges(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (instruction.isAtomic() || !isInert(instruction)) continue;
    Instruction* next = instruction.getNextNode();
    if (auto* invoke = dyn_cast<InvokeInst>(&instruction)) {
      if (invoke->getNormalDest()->getSinglePredecessor() == nullptr) continue;
      next = &*invoke->getNormalDest()->getFirstInsertionPt();
    }
    Builder builder(&instruction);
    llvm::Value* mark = loadState(builder, offsetof(abi::State, mark));
    builder.SetInsertPoint(next->getIterator());
    builder.SetCurrentDebugLocation(instruction.getDebugLoc());
    callHook(builder, Hook::Forget, mark);
    const llvm::Value* stored = isa<StoreInst>(instruction) ? instruction.getOperand(0) : nullptr;
    if (stored != nullptr && stored->getType()->isIntegerTy(32) && !isa<Constant>(stored) &&
        isChecked(*instruction.getParent())) {
      callRuntime(builder, "__heddle_counter_is_watchdog");
    }
  }
}

}  // namespace heddle::compile
