#include "compile/libraries/rust_results.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "compile/libraries/rust_debug_info.hpp"
#include "compile/libraries/rust_looks.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// These call nothing of the program's with an `Err`, and tell of it only through their own result.
bool onlyConverts(const Function& function) {
  return isLibraryFunction(function, "library/core/src/result.rs",
                           {"ok", "err", "is_ok", "is_err", "map", "and", "and_then", "or",
                            "unwrap_or", "unwrap_or_default", "transpose"}) ||
         isLibraryFunction(
             function, "library/core/src/option.rs",
             {"is_some", "is_none", "flatten", "transpose", "unwrap_or", "unwrap_or_default"});
}

bool isOfStandardLibrary(StringRef type) {
  return is_contained({"core", "alloc", "std"}, type.ltrim("([").split("::").first);
}

StringRef resultTypeOf(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr || source->getType() == nullptr) return "";
  const auto types = source->getType()->getTypeArray();
  return types.size() != 0 && types[0] != nullptr ? types[0]->getName() : "";
}

bool isHint(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic();
}

bool isExpectation(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::expect;
}

// Whether a call does nothing but compute its result and drop what it is given.
bool hasNoEffect(const Function& function, unsigned depth = 0) {
  constexpr unsigned kDeepest = 6;
  if (!droppedTypeOf(function).empty() ||
      isLibraryFunction(function, "library/alloc/src/",
                        {"format", "to_string", "to_owned", "from"}) ||
      function.getName().contains("16panic_in_cleanup")) {
    return true;
  }
  if (function.isDeclaration() || depth == kDeepest) return false;
  const auto isOwn = [&](const llvm::Value* pointer) {
    pointer = pointer->stripInBoundsOffsets();
    return isa<AllocaInst>(pointer) ||
           (function.hasStructRetAttr() && pointer == function.getArg(0));
  };
  return all_of(instructions(function), [&](const Instruction& instruction) {
    if (const auto* store = dyn_cast<StoreInst>(&instruction))
      return isOwn(store->getPointerOperand());
    if (const auto* copy = dyn_cast<MemIntrinsic>(&instruction)) return isOwn(copy->getDest());
    if (isHint(instruction)) return true;
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr) return !instruction.mayWriteToMemory();
    const Function* callee = call->getCalledFunction();
    return callee != nullptr && hasNoEffect(*callee, depth + 1);
  });
}

// As `map_err` and `unwrap_or_else` do, when their closure does nothing else.
bool convertsWithoutEffect(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  return source != nullptr && source->getFilename().contains("library/core/src/result.rs") &&
         hasNoEffect(function);
}

// Whether the arms of a branch meet again, and `isIdle` holds for all that comes before that.
bool armsAreIdle(Instruction& branch, function_ref<bool(Instruction&)> isIdle) {
  DenseMap<BasicBlock*, unsigned> ranks;
  for (BasicBlock* block : ReversePostOrderTraversal<Function*>(branch.getFunction()))
    ranks.try_emplace(block, ranks.size());
  // The arm that is furthest behind goes on first. The head of a loop waits for all the others.
  std::map<unsigned, BasicBlock*> fronts;
  const auto advance = [&](BasicBlock& from) {
    for (BasicBlock* next : successors(&from)) {
      if (next->isLandingPad() || isa<UnreachableInst>(next->front())) continue;
      const unsigned rank = ranks.lookup(next);
      fronts.emplace(rank > ranks.lookup(&from) ? rank : rank + ranks.size(), next);
    }
  };
  advance(*branch.getParent());
  while (fronts.size() > 1) {
    const auto [rank, block] = *fronts.begin();
    fronts.erase(fronts.begin());
    if (rank >= ranks.size() || succ_empty(block) || !all_of(*block, isIdle)) return false;
    advance(*block);
  }
  return fronts.empty() || fronts.begin()->second->phis().empty();
}

// Follows a result through unoptimised code, as in `let _ = result` and `result.ok();`.
class Fate {
 public:
  // To take the guard out of a lock's `Err` is to recover, even if nothing else comes of it.
  explicit Fate(bool isOfThread) : isOfThread_(isOfThread) {}

  // Whether a branch, or a call of a method of the result, makes no difference.
  bool isIdle(Instruction& test) {
    if (auto* call = dyn_cast<CallBase>(&test))
      return converts(*call->getCalledFunction()) && isOnlyDropped(*call);
    if (!isOfThread_) return false;
    seen_.insert(&test);
    return armsAreIdle(test, [&](Instruction& step) { return onlyMovesOrDrops(step); });
  }

  bool isOnlyDropped(CallBase& producer) {
    seen_.insert(&producer);
    if (resultTypeOf(*producer.getCalledFunction()).starts_with("Poll<"))
      await_ = producer.getDebugLoc();
    return producer.hasStructRetAttr() ? isOnlyDroppedFrom(*producer.getArgOperand(0))
                                       : allUsesDrop(producer);
  }

  // The calls in `function` that were given the result.
  [[nodiscard]] auto consumersIn(const Function& function) const {
    return make_filter_range(consumers_,
                             [&](CallBase* call) { return call->getFunction() == &function; });
  }

 private:
  [[nodiscard]] bool converts(const Function& function) const {
    return onlyConverts(function) || (isOfThread_ && convertsWithoutEffect(function));
  }

  bool onlyMovesOrDrops(Instruction& step) {
    if (auto* store = dyn_cast<StoreInst>(&step))
      return isOnlyDroppedFrom(*store->getPointerOperand());
    if (auto* copy = dyn_cast<MemTransferInst>(&step)) return isOnlyDroppedFrom(*copy->getDest());
    if (isHint(step)) return true;
    const auto* call = dyn_cast<CallBase>(&step);
    if (call == nullptr) return !step.mayWriteToMemory() && !isa<PHINode>(step);
    const Function* callee = call->getCalledFunction();
    return callee != nullptr && !droppedTypeOf(*callee).empty();
  }

  bool isOnlyDroppedFrom(llvm::Value& pointer) {
    auto* local = dyn_cast<AllocaInst>(pointer.stripInBoundsConstantOffsets());
    return local != nullptr && allUsesDropOnce(*local);
  }

  bool allUsesDropOnce(llvm::Value& value) {
    return !seen_.insert(&value).second || allUsesDrop(value);
  }

  bool allUsesDrop(llvm::Value& value) {
    return all_of(value.uses(), [&](Use& use) { return drops(use); });
  }

  bool drops(Use& use) {
    auto& user = *cast<Instruction>(use.getUser());
    if (user.isLifetimeStartOrEnd() || seen_.contains(&user)) return true;
    if (isa<ExtractValueInst, InsertValueInst, GetElementPtrInst, LoadInst, CastInst, CmpInst,
            BinaryOperator, SelectInst>(user) ||
        isExpectation(user)) {
      return allUsesDropOnce(user);
    }
    // `.await` asks only whether the result is ready.
    if (isa<BranchInst, SwitchInst>(user))
      return (await_ != nullptr && user.getDebugLoc().get() == await_) || isIdle(user);
    if (auto* store = dyn_cast<StoreInst>(&user))
      return isOnlyDroppedFrom(*store->getPointerOperand());
    if (auto* copy = dyn_cast<MemTransferInst>(&user)) return isOnlyDroppedFrom(*copy->getDest());
    auto* call = dyn_cast<CallBase>(&user);
    Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee == nullptr || callee->isDeclaration() || callee->isVarArg())
      return isa<AssumeInst>(user);
    consumers_.push_back(call);
    // A type of the program's may have a destructor that tests the result.
    const StringRef dropped = droppedTypeOf(*callee);
    if (!dropped.empty() && (!isOfThread_ || isOfStandardLibrary(dropped))) return true;
    if (converts(*callee)) return isOnlyDropped(*call);
    return allUsesDropOnce(*callee->getArg(call->getArgOperandNo(&use)));
  }

  bool isOfThread_;
  SmallPtrSet<const llvm::Value*, 8> seen_;
  SmallVector<CallBase*, 4> consumers_;
  const DILocation* await_ = nullptr;
};

bool holdsPanic(StringRef type) {
  const StringRef arguments = type.split("Result<").second;
  return arguments.contains(kPayloadBox) ||
         arguments.contains("tokio::runtime::task::error::JoinError");
}

bool returnsThreadResult(const Function& function) { return holdsPanic(resultTypeOf(function)); }

bool returnsLockResult(const Function& function) {
  const StringRef type = resultTypeOf(function);
  return type.starts_with("Result<") &&
         (type.contains("::PoisonError<") || type.contains("::TryLockError<"));
}

void moveBehind(Builder& builder, CallBase& call) {
  auto* invoke = dyn_cast<InvokeInst>(&call);
  if (invoke != nullptr) SplitCriticalEdge(invoke, 0);
  builder.SetInsertPoint(invoke != nullptr ? &*invoke->getNormalDest()->getFirstInsertionPt()
                                           : call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
}

void enclose(CallBase& call, StringRef ending) {
  Module& module = *call.getModule();
  Builder builder(&call);
  CallInst* first = builder.CreateCall(
      module.getOrInsertFunction("__heddle_count_sightings", builder.getInt64Ty()));
  first->setDoesNotThrow();
  moveBehind(builder, call);
  builder
      .CreateCall(module.getOrInsertFunction(ending, builder.getVoidTy(), builder.getInt64Ty()),
                  first)
      ->setDoesNotThrow();
}

void encloseDiscard(CallBase& call) {
  Builder builder(&call);
  callRuntime(builder, "__heddle_discard_begins");
  moveBehind(builder, call);
  callRuntime(builder, "__heddle_discard_ends");
}

// Whoever awaits a task takes its result out of the stage, so one that is still there is unseen.
void addDropsOfTaskResults(Function& function, SetVector<CallBase*>& discards) {
  if (!droppedTypeOf(function).starts_with("tokio::runtime::task::core::Stage<")) return;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr && droppedTypeOf(*callee).starts_with("core::result::Result<"))
      discards.insert(call);
  }
}

// The library, and a function with a result of the same kind, may only be passing it on.
bool hasLastWord(const Function& caller) {
  const DISubprogram* source = caller.getSubprogram();
  return source != nullptr && !isInRustLibrary(*source) && !returnsThreadResult(caller);
}

}  // namespace

void watchRustResults(Module& module) {
  // All are judged before any is enclosed, since that declares new functions.
  SmallVector<std::pair<CallBase*, StringRef>> calls;
  SetVector<CallBase*> discards;
  const RustLooks looks =
      findRustLooks(module, [](Instruction& test) { return Fate(true).isIdle(test); });
  for (Function& producer : module) {
    addDropsOfTaskResults(producer, discards);
    const bool isOfThread = returnsThreadResult(producer);
    // It runs its initialiser again after a panic, and tells its caller nothing.
    const bool hidesPoison =
        isLibraryFunction(producer, "library/std/src/sync/once_lock.rs", {"initialize"});
    if (!isOfThread && !hidesPoison && !returnsLockResult(producer)) continue;
    for (User* user : producer.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call == nullptr || call->getCalledFunction() != &producer ||
          kindOf(*call->getFunction()) == CodeKind::Optimised) {
        continue;
      }
      if (Fate fate(isOfThread); hidesPoison || fate.isOnlyDropped(*call)) {
        if (isOfThread) discards.insert_range(fate.consumersIn(*call->getFunction()));
        calls.emplace_back(call, isOfThread ? "__heddle_thread_result_is_dropped"
                                            : "__heddle_lock_result_is_dropped");
        continue;
      }
      // Of two enclosures of a call, the later one ends first.
      if (isOfThread && hasLastWord(*call->getFunction()))
        calls.emplace_back(call, "__heddle_result_is_used");
      if (makesThreadResult(producer) && !makesThreadResult(*call->getFunction()) &&
          !looks.testedCalls.contains(call)) {
        calls.emplace_back(call, "__heddle_result_is_kept");
      }
    }
  }
  for (Instruction* look : looks.ofKeptResults) {
    Builder builder(look);
    callRuntime(builder, "__heddle_kept_result_is_tested");
  }
  for (const auto& [call, ending] : calls) enclose(*call, ending);
  for (CallBase* call : discards) encloseDiscard(*call);
}

}  // namespace heddle::compile
