#include "compile/libraries/reference_counts.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include "compile/passes/atomics.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// The function is the innermost one outside the library's wrappers of atomics.
bool updatesCount(const AtomicRMWInst& update) {
  const DILocation* frame = update.getDebugLoc().get();
  while (frame != nullptr && (frame->getFilename().contains("library/core/") ||
                              frame->getFilename().ends_with("/ext/atomicity.h"))) {
    frame = frame->getInlinedAt();
  }
  if (frame == nullptr) return false;
  const StringRef function = frame->getScope()->getSubprogram()->getName().split('<').first;
  if (frame->getFilename().ends_with("library/alloc/src/sync.rs"))
    return function == "clone" || function == "drop";
  return frame->getFilename().ends_with("/bits/shared_ptr_base.h") &&
         (function == "_M_add_ref_copy" || function == "_M_release");
}

bool stepsByOne(const AtomicRMWInst& update) {
  const auto* operand = dyn_cast<ConstantInt>(update.getValOperand());
  if (operand == nullptr || operand->getBitWidth() > 64) return false;
  if (update.getOperation() == AtomicRMWInst::Sub) return operand->isOne();
  return update.getOperation() == AtomicRMWInst::Add && (operand->isOne() || operand->isMinusOne());
}

}  // namespace

void lowerReferenceCounts(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* update = dyn_cast<AtomicRMWInst>(&instruction);
    if (update == nullptr || !stepsByOne(*update) || !updatesCount(*update)) continue;
    Builder builder(update);
    const std::uint32_t how = abi::describeAtomic(
        update->getType()->getIntegerBitWidth() / 8, orderOf(update->getOrdering()),
        update->getOperation() == AtomicRMWInst::Add ? Update::Add : Update::Subtract);
    CallInst* hook =
        callHook(builder, Hook::Count,
                 {update->getPointerOperand(), builder.getInt32(how), update->getValOperand()});
    update->replaceAllUsesWith(builder.CreateTrunc(hook, update->getType()));
    update->eraseFromParent();
  }
}

}  // namespace heddle::compile
