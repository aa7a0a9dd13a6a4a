#include "compile/libraries/loom_counts.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

enum class Purpose : std::uint8_t { None, Increment, Decrement, TestForLast, Look };

StringRef functionInRc(const DILocation* frame) {
  if (frame == nullptr || !frame->getFilename().ends_with("library/alloc/src/rc.rs")) return "";
  return frame->getScope()->getSubprogram()->getName().split('<').first;
}

Purpose purposeOf(const Instruction& access) {
  if (!isa<LoadInst, StoreInst>(access) || !getLoadStoreType(&access)->isIntegerTy(64))
    return Purpose::None;
  const DILocation* frame = access.getDebugLoc().get();
  while (frame != nullptr && frame->getFilename().contains("library/core/"))
    frame = frame->getInlinedAt();
  const bool reads = is_contained({"strong", "weak"}, functionInRc(frame));
  const StringRef name = functionInRc(reads ? frame->getInlinedAt() : frame);
  if (name == "inc_strong" || name == "inc_weak") return Purpose::Increment;
  if (name == "dec_strong" || name == "dec_weak") return Purpose::Decrement;
  if (!reads) return Purpose::None;
  return name == "drop" ? Purpose::TestForLast : Purpose::Look;
}

// Returns the new count.
llvm::Value* replaceWithUpdate(StoreInst& store, bool adds) {
  Builder builder(&store);
  llvm::Value* count = store.getPointerOperand();
  llvm::Value* one = builder.getInt64(1);
  if (adds) callRuntime(builder, "__heddle_loom_shares_rc");
  llvm::Value* old =
      builder.CreateAtomicRMW(adds ? AtomicRMWInst::Add : AtomicRMWInst::Sub, count, one, Align(8),
                              adds ? AtomicOrdering::Monotonic : AtomicOrdering::Release);
  llvm::Value* result = adds ? builder.CreateAdd(old, one) : builder.CreateSub(old, one);
  if (!adds) {
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateIsNull(result), &store, false));
    builder.CreateAlignedLoad(builder.getInt64Ty(), count, Align(8))
        ->setAtomic(AtomicOrdering::Acquire);
  }
  store.eraseFromParent();
  return result;
}

}  // namespace

void makeRcCountsAtomic(Function& function) {
  if (function.getParent()->getFunction("__heddle_loom_model") == nullptr) return;
  SmallVector<std::pair<Instruction*, Purpose>> accesses;
  for (Instruction& instruction : instructions(function)) {
    if (const Purpose purpose = purposeOf(instruction); purpose != Purpose::None)
      accesses.emplace_back(&instruction, purpose);
  }
  llvm::Value* left = nullptr;  // by the latest decrement
  const BasicBlock* afterDecrement = nullptr;
  for (const auto& [access, purpose] : accesses) {
    llvm::Value* known = nullptr;
    if (auto* store = dyn_cast<StoreInst>(access)) {
      const Instruction* next = store->getNextNode();
      left = replaceWithUpdate(*store, purpose == Purpose::Increment);
      afterDecrement = purpose == Purpose::Decrement ? next->getParent() : nullptr;
      continue;
    }
    if (purpose == Purpose::Increment || purpose == Purpose::Decrement) {
      known = ConstantInt::get(access->getType(), 1);  // only the checks for overflow still use it
    } else if (purpose == Purpose::TestForLast && access->getParent() == afterDecrement) {
      known = left;
    }
    if (known == nullptr) {
      cast<LoadInst>(access)->setAtomic(AtomicOrdering::Acquire);
    } else {
      access->replaceAllUsesWith(known);
      access->eraseFromParent();
    }
  }
}

}  // namespace heddle::compile
