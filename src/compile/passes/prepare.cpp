#include "compile/passes/prepare.hpp"

#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compile/libraries/crossbeam_epochs.hpp"
#include "compile/passes/assembly.hpp"
#include "compile/passes/atomic_calls.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/compound_literals.hpp"
#include "compile/passes/effects.hpp"
#include "compile/passes/intrinsics.hpp"
#include "compile/passes/loop_counters.hpp"
#include "compile/passes/markers.hpp"
#include "compile/passes/variables.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

struct DroppedAttributes {
  AttributeMask ofFunction;
  AttributeMask ofValue;

  DroppedAttributes() {
    using enum Attribute::AttrKind;
    for (const auto kind :
         {OptimizeNone, NoInline, Memory, WillReturn, MustProgress, NoSync, NoFree, Speculatable,
          Builtin, AllocKind, AllocSize, Naked, StackProtect, StackProtectStrong, StackProtectReq,
          MinSize, OptimizeForSize}) {
      ofFunction.addAttribute(kind);
    }
    for (const char* name : {"alloc-family", "alloc-variant-zeroed", "probe-stack"}) {
      ofFunction.addAttribute(name);
    }
    for (const auto kind :
         {NoAlias, NonNull, Dereferenceable, DereferenceableOrNull, Range, ReadNone, ReadOnly,
          WriteOnly, Captures, Returned, Writable, Initializes, DeadOnUnwind, NoFPClass}) {
      ofValue.addAttribute(kind);
    }
  }

  [[nodiscard]] AttributeList from(AttributeList list, LLVMContext& context,
                                   unsigned parameters) const {
    list = list.removeFnAttributes(context, ofFunction).removeRetAttributes(context, ofValue);
    list = list.removeRetAttribute(context, Attribute::Alignment);
    for (unsigned i = 0; i < parameters; ++i) {
      if (!list.hasParamAttrs(i)) continue;
      list = list.removeParamAttributes(context, i, ofValue);
      // For an argument on the stack, alignment is part of the calling convention.
      if (!list.hasParamAttr(i, Attribute::ByVal)) {
        list = list.removeParamAttribute(context, i, Attribute::Alignment);
      }
    }
    return list;
  }
};

void resetAttributes(Function& function, const DroppedAttributes& dropped) {
  function.setAttributes(
      dropped.from(function.getAttributes(), function.getContext(), function.arg_size()));
  if (function.hasFnAttribute(kScopedRust)) {
    for (Argument& argument : function.args()) argument.removeAttr(Attribute::NoUndef);
  }
  if (hintOf(function) != Hint::None) function.setDoesNotThrow();
  if (function.isDeclaration()) {
    function.addFnAttr(Attribute::NoBuiltin);
    return;
  }
  function.addFnAttr(Attribute::NullPointerIsValid);
  function.addFnAttr(Attribute::SanitizeThread);  // forbids speculative loads
  function.addFnAttr("no-builtins");
  function.addFnAttr("frame-pointer", "all");
  function.addFnAttr("disable-tail-calls", "true");
  function.setUWTableKind(UWTableKind::Default);
  // The copy that some library may hold is not instrumented, so use this body.
  if (function.hasAvailableExternallyLinkage()) function.setLinkage(Function::InternalLinkage);
}

// The caller's copy lies on the machine stack, where nothing is checked.
void copyStackArguments(Function& function) {
  Builder builder(&function.getEntryBlock(), function.getEntryBlock().begin());
  for (Argument& argument : function.args()) {
    if (!argument.hasByValAttr()) continue;
    Type* type = argument.getParamByValType();
    AllocaInst* copy = builder.CreateAlloca(type);
    copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, {}, &argument, {}, function.getDataLayout().getTypeAllocSize(type));
  }
}

// The edges of a computed goto cannot be split, and loops need room on their back edges.
void expandComputedGoto(IndirectBrInst& jump) {
  BasicBlock* from = jump.getParent();
  Builder builder(&jump);
  const SmallSetVector<BasicBlock*, 8> targets(succ_begin(&jump), succ_end(&jump));
  for (BasicBlock* target : targets) {
    BasicBlock* test = BasicBlock::Create(jump.getContext(), "", from->getParent());
    BasicBlock* next = BasicBlock::Create(jump.getContext(), "", from->getParent());
    builder.CreateBr(test);
    builder.SetInsertPoint(test);
    builder.CreateCondBr(builder.CreateICmpEQ(jump.getAddress(), BlockAddress::get(target)), target,
                         next);
    for (PHINode& phi : target->phis()) {
      phi.addIncoming(phi.getIncomingValueForBlock(from), test);
      phi.removeIncomingValueIf([&](unsigned i) { return phi.getIncomingBlock(i) == from; });
    }
    builder.SetInsertPoint(next);
  }
  builder.CreateUnreachable();
  jump.eraseFromParent();
}

void prepareCall(CallBase& call, const DroppedAttributes& dropped) {
  if (auto* intrinsic = dyn_cast<IntrinsicInst>(&call)) return screenIntrinsic(*intrinsic);
  if (call.isInlineAsm()) return lowerAssembly(call);
  call.setAttributes(dropped.from(call.getAttributes(), call.getContext(), call.arg_size()));
  // rustc promises this only for an optimiser. Crates do pass padding on, as AtomicCell does.
  if (call.getFunction()->hasFnAttribute(kScopedRust)) {
    for (unsigned i = 0; i < call.arg_size(); ++i) call.removeParamAttr(i, Attribute::NoUndef);
  }
  if (auto* plain = dyn_cast<CallInst>(&call)) plain->setTailCallKind(CallInst::TCK_None);
  lowerAtomicCall(call);
}

// An optimiser may have moved a load out of its local's scope.
bool isUnreliableScopeEnd(const Instruction& instruction) {
  const auto* marker = dyn_cast<LifetimeIntrinsic>(&instruction);
  return marker != nullptr && marker->getIntrinsicID() == Intrinsic::lifetime_end &&
         kindOf(*marker->getFunction()) == CodeKind::Optimised;
}

// Such a local is never promoted, so its markers would stay in the way of the loop passes.
bool marksEmptyLocal(const Instruction& instruction) {
  if (!instruction.isLifetimeStartOrEnd()) return false;
  const auto* local = dyn_cast<AllocaInst>(instruction.getOperand(0));
  return local != nullptr &&
         local->getAllocationSize(local->getDataLayout()) == TypeSize::getZero();
}

// It orders nothing between threads, unless the program pairs it with `membarrier`.
void lowerCompilerFence(FenceInst& fence) {
  if (fence.getOrdering() == AtomicOrdering::SequentiallyConsistent &&
      kindOf(*fence.getFunction()) == CodeKind::Unoptimised) {
    Builder builder(&fence);
    callRuntime(builder, "__heddle_compiler_fence");
  }
  fence.eraseFromParent();
}

void prepareInstruction(Instruction& instruction, const DroppedAttributes& dropped) {
  noteSignedSum(instruction);
  instruction.dropPoisonGeneratingFlags();
  if (isUnreliableScopeEnd(instruction) || marksEmptyLocal(instruction)) {
    instruction.eraseFromParent();
  } else if (auto* call = dyn_cast<CallBase>(&instruction)) {
    prepareCall(*call, dropped);
  } else if (auto* jump = dyn_cast<IndirectBrInst>(&instruction)) {
    expandComputedGoto(*jump);
  } else if (instruction.isIntDivRem() && instruction.getType()->isIntegerTy()) {
    Builder builder(&instruction);
    instruction.setOperand(1, hideDivisor(builder, instruction.getOperand(1)));
  } else if (auto* fence = dyn_cast<FenceInst>(&instruction)) {
    if (fence->getSyncScopeID() == SyncScope::SingleThread) lowerCompilerFence(*fence);
  } else if (isa<VAArgInst>(instruction)) {
    replaceWithUnsupported(instruction, "the `va_arg` instruction");
  }
}

void prepareBody(Function& function, const DroppedAttributes& dropped, PassRunner& runner) {
  for (Instruction& instruction : instructions(function)) {
    instruction.dropUnknownNonDebugMetadata(LLVMContext::MD_loop);
  }
  splitMaskedAccesses(function, runner);
  markCompoundLiterals(function);
  copyStackArguments(function);
  attachVariables(function);

  // Lowering `asm goto` erases more than the one instruction.
  SmallVector<WeakVH, 64> pending;
  for (Instruction& instruction : instructions(function)) pending.emplace_back(&instruction);
  for (const WeakVH& instruction : pending) {
    if (instruction != nullptr) prepareInstruction(*cast<Instruction>(instruction), dropped);
  }
  EliminateUnreachableBlocks(function);
}

}  // namespace

void prepare(Module& module, PassRunner& runner) {
  lowerFileScopeAssembly(module);
  fenceEpochPins(module);
  const DroppedAttributes dropped;
  for (Function& function : module) {
    if (!function.isIntrinsic()) resetAttributes(function, dropped);
  }
  for (Function& function : module) {
    if (!function.isDeclaration()) prepareBody(function, dropped, runner);
  }
}

}  // namespace heddle::compile
