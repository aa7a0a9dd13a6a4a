#include "compile/passes/effects.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include "compile/libraries/rust_symbols.hpp"
#include "compile/passes/markers.hpp"

namespace heddle::compile {

using namespace llvm;

Hint hintOf(const Function& callee) {
  const StringRef name = callee.getName();
  if (isRustThreadFunction(callee, "yield_now")) return Hint::Yield;
  if (isRustThreadFunction(callee, "sleep")) return Hint::Sleep;
  if (!callee.isDeclaration()) return Hint::None;  // the program's own `sleep` may do anything
  if (is_contained({"__heddle_pause", "sched_yield", "thrd_yield", "pthread_yield"}, name)) {
    return Hint::Yield;
  }
  if (is_contained(
          {"usleep", "nanosleep", "sleep", "thrd_sleep", "clock_nanosleep", "__heddle_pass_time"},
          name)) {
    return Hint::Sleep;
  }
  return Hint::None;
}

Hint hintOf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallBase>(&instruction);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr ? hintOf(*callee) : Hint::None;
}

bool isPure(const Instruction& instruction) {
  if (instruction.isTerminator() || instruction.isEHPad() || isa<AllocaInst>(instruction)) {
    return false;
  }
  if (isa<CallBase>(instruction) && !isa<IntrinsicInst>(instruction)) {
    return isUninitialisedMarker(&instruction) || isHiddenDivisor(&instruction) ||
           isSubscriptMarker(&instruction) || isExtentMarker(&instruction) ||
           isRequirement(&instruction);
  }
  return !instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects();
}

bool readsConstant(const LoadInst& load) {
  const DataLayout& layout = load.getDataLayout();
  APInt offset(layout.getIndexTypeSizeInBits(load.getPointerOperandType()), 0);
  const auto* global = dyn_cast<GlobalVariable>(
      load.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true));
  return global != nullptr && global->isConstant() && global->hasInitializer() &&
         !offset.isNegative() &&
         offset.getZExtValue() + layout.getTypeStoreSize(load.getType()) <=
             layout.getTypeAllocSize(global->getValueType());
}

bool isJump(const Instruction& instruction) { return isa<BranchInst, SwitchInst>(instruction); }

}  // namespace heddle::compile
