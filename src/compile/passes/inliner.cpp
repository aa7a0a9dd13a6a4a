#include "compile/passes/inliner.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compile/libraries/random_sources.hpp"
#include "compile/libraries/time_roles.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/effects.hpp"
#include "compile/passes/markers.hpp"
#include "compile/passes/promote.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// Sizes are in instructions, after promotion.
constexpr unsigned kSmall = 24;
constexpr unsigned kSmallIfSynchronising = 100;
constexpr unsigned kSmallIfFolding = 400;
constexpr unsigned kFullCaller = 2500;
constexpr unsigned kMaxRounds = 4;

struct Summary {
  unsigned size = 0;
  bool synchronises = false;                // has an atomic or a hint of its own
  SmallVector<unsigned, 2> orderArguments;  // those that choose an atomic, here or in a callee
};

class Inliner {
 public:
  Inliner(const TargetMachine& target, PassRunner& runner) : target_(target), runner_(runner) {}

  void process(Function& function, bool recursive) {
    promoteLocals(function, runner_);
    // Inlining a wrapper can reveal that the call inside it has a constant order.
    for (unsigned round = 0; round < kMaxRounds && inlineCalls(function); ++round) {
      promoteLocals(function, runner_);
    }
    if (!recursive && !function.isInterposable() && !function.isVarArg() &&
        hintOf(function) == Hint::None && !asRandomFunction(function) &&
        !keepsTimeRoleApart(function) && isInlineViable(function).isSuccess()) {
      candidates_.try_emplace(&function, summarise(function));
    }
  }

 private:
  [[nodiscard]] Summary summarise(const Function& function) const {
    Summary summary;
    const auto noteOrder = [&](const llvm::Value* order) {
      while (const auto* conversion = dyn_cast<CastInst>(order)) order = conversion->getOperand(0);
      const auto* argument = dyn_cast<Argument>(order);
      if (argument != nullptr) summary.orderArguments.push_back(argument->getArgNo());
      return argument != nullptr;
    };
    for (const Instruction& instruction : instructions(function)) {
      if (!instruction.isLifetimeStartOrEnd() && !isExtentMarker(&instruction)) ++summary.size;
      summary.synchronises |= instruction.isAtomic() || hintOf(instruction) != Hint::None;
      if (const auto* choice = dyn_cast<SwitchInst>(&instruction))
        noteOrder(choice->getCondition());
      const auto* call = dyn_cast<CallBase>(&instruction);
      const auto callee = candidates_.find(call != nullptr ? call->getCalledFunction() : nullptr);
      if (callee == candidates_.end()) continue;
      for (const unsigned index : callee->second.orderArguments) {
        summary.synchronises |= noteOrder(call->getArgOperand(index));
      }
    }
    if (!summary.synchronises) summary.orderArguments.clear();
    return summary;
  }

  static bool isWorthInlining(const CallBase& call, const Summary& callee) {
    if (callee.size <= kSmall) return true;
    if (callee.orderArguments.empty()) {
      return callee.synchronises && callee.size <= kSmallIfSynchronising;
    }
    return callee.size <= kSmallIfFolding && any_of(callee.orderArguments, [&](unsigned index) {
             return isa<Constant>(call.getArgOperand(index));
           });
  }

  [[nodiscard]] bool canHold(const Function& caller, const Function& callee) const {
    // The callee would lose its source lines.
    if (caller.getSubprogram() == nullptr && callee.getSubprogram() != nullptr) return false;
    return caller.getFnAttribute("target-features") == callee.getFnAttribute("target-features") ||
           target_.getTargetTransformInfo(caller).areInlineCompatible(&caller, &callee);
  }

  bool inlineCalls(Function& caller) {
    SmallVector<std::pair<CallBase*, unsigned>, 16> chosen;
    unsigned size = 0;
    for (Instruction& instruction : instructions(caller)) {
      ++size;
      auto* call = dyn_cast<CallBase>(&instruction);
      if (call == nullptr) continue;
      const auto callee = candidates_.find(call->getCalledFunction());
      if (callee != candidates_.end() && isWorthInlining(*call, callee->second) &&
          canHold(caller, *callee->first)) {
        chosen.emplace_back(call, callee->second.size);
      }
    }
    bool changed = false;
    for (const auto& [call, calleeSize] : chosen) {
      if (size > kFullCaller && calleeSize > kSmall) continue;
      InlineFunctionInfo info;
      if (!InlineFunction(*call, info, /*MergeAttributes=*/true).isSuccess()) continue;
      size += std::min(calleeSize, kSmallIfSynchronising);
      changed = true;
    }
    return changed;
  }

  const TargetMachine& target_;
  PassRunner& runner_;
  DenseMap<const Function*, Summary> candidates_;  // finished functions that can be inlined
};

}  // namespace

void inlineAndPromote(Module& module, const TargetMachine& target, PassRunner& runner) {
  std::vector<std::pair<Function*, bool>> calleesFirst;
  {
    CallGraph calls(module);
    for (auto component = scc_begin(&calls); !component.isAtEnd(); ++component) {
      for (const CallGraphNode* node : *component) {
        Function* function = node->getFunction();
        if (function != nullptr && !function->isDeclaration() &&
            kindOf(*function) == CodeKind::Unoptimised) {
          calleesFirst.emplace_back(function, component.hasCycle());
        }
      }
    }
  }
  Inliner inliner(target, runner);
  for (const auto& [function, recursive] : calleesFirst) inliner.process(*function, recursive);
}

}  // namespace heddle::compile
