#include "compile/libraries/rust_panics.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include "compile/libraries/rust_debug_info.hpp"
#include "compile/libraries/rust_results.hpp"
#include "compile/libraries/rust_symbols.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

void callOnEntry(Function& function, StringRef symbol) {
  BasicBlock& entry = function.getEntryBlock();
  Builder builder(&entry, entry.getFirstNonPHIOrDbgOrAlloca());
  callRuntime(builder, symbol);
}

void passPayload(Builder& builder, StringRef symbol, llvm::Value* payload) {
  Module& module = *builder.GetInsertBlock()->getModule();
  builder
      .CreateCall(module.getOrInsertFunction(symbol, builder.getVoidTy(), builder.getPtrTy()),
                  payload)
      ->setDoesNotThrow();
}

// A payload is a box, which is passed and returned as two pointers.
void watchResume(Function& function) {
  Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  passPayload(builder, "__heddle_panic_resumes", function.getArg(0));
}

void watchCatch(Function& function) {
  for (BasicBlock& block : function) {
    auto* exit = dyn_cast<ReturnInst>(block.getTerminator());
    if (exit == nullptr) continue;
    Builder builder(exit);
    llvm::Value* box = exit->getReturnValue();
    if (box->getType()->isStructTy()) box = builder.CreateExtractValue(box, 0);
    passPayload(builder, "__heddle_panic_is_caught",
                builder.CreateBitOrPointerCast(box, builder.getPtrTy()));
  }
}

void watchDrop(Function& function) {
  Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  passPayload(builder, "__heddle_payload_is_dropped",
              builder.CreateLoad(builder.getPtrTy(), function.getArg(0)));
}

// It is how tokio keeps the panic of a task for whoever awaits it.
bool makesJoinError(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  return source != nullptr && source->getName() == "panic" &&
         function.getName().contains("5tokio7runtime4task5error");
}

// The unwinder asks each frame's personality function whether it catches, before it unwinds any.
// So the guard's is called just if nothing nearer does, and while the panic's stack is still there.
void guard(Function& function) {
  Module& module = *function.getParent();
  Function* guard = Function::Create(function.getFunctionType(), Function::InternalLinkage,
                                     "heddle_panic_guard", module);
  guard->setAttributes(function.getAttributes());
  guard->setCallingConv(function.getCallingConv());
  function.replaceAllUsesWith(guard);
  Builder builder(BasicBlock::Create(module.getContext(), "", guard));
  guard->setPersonalityFn(cast<Constant>(
      module.getOrInsertFunction("__heddle_panic_personality", builder.getInt32Ty()).getCallee()));
  const SmallVector<llvm::Value*, 2> arguments(make_pointer_range(guard->args()));
  CallInst* call = builder.CreateCall(&function, arguments);
  call->setAttributes(function.getAttributes().removeFnAttributes(module.getContext()));
  call->setCallingConv(function.getCallingConv());
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
}

// `panic!`, `assert!` and `unreachable!` expand to the same calls, so only the source can tell.
class Sources {
 public:
  bool saysPanicAt(const DILocation& place) {
    StringRef text = lineAt(place).substr(place.getColumn() - 1);
    text = text.take_while([](char c) { return isAlnum(c) || c == '_' || c == ':'; });
    return text == "panic" || text.ends_with("::panic");
  }

 private:
  StringRef lineAt(const DILocation& place) {
    SmallString<128> path = place.getFilename();
    if (sys::path::is_relative(path)) path = (place.getDirectory() + "/" + path).str();
    const auto [entry, isNew] = files_.try_emplace(path);
    File& file = entry->second;
    if (isNew) {
      if (auto content = MemoryBuffer::getFile(path)) file.content = std::move(*content);
      if (file.content != nullptr) file.content->getBuffer().split(file.lines, '\n');
    }
    return place.getLine() - 1 < file.lines.size() ? file.lines[place.getLine() - 1] : "";
  }

  struct File {
    std::unique_ptr<MemoryBuffer> content;
    SmallVector<StringRef, 0> lines;
  };
  StringMap<File> files_;
};

void markExplicitPanics(Function& function, Sources& sources) {
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    const DILocation* place = instruction.getDebugLoc();
    if (call == nullptr || place == nullptr || !call->doesNotReturn() || call->doesNotThrow() ||
        isInRustLibrary(*place->getScope())) {
      continue;
    }
    const StringRef callee = call->getCalledOperand()->getName();
    if (!callee.contains("9panic_any") &&
        !(callee.contains("panic") && sources.saysPanicAt(*place)))
      continue;
    Builder builder(call);
    const std::uint64_t site = xxh3_64bits(
        (place->getFilename() + ":" + Twine(place->getLine()) + ":" + Twine(place->getColumn()))
            .str());
    builder
        .CreateCall(function.getParent()->getOrInsertFunction(
                        "__heddle_panic_is_explicit", builder.getVoidTy(), builder.getInt64Ty()),
                    builder.getInt64(site))
        ->setDoesNotThrow();
  }
}

}  // namespace

void watchRustPanics(Module& module) {
  watchRustResults(module);
  Sources sources;
  for (Function* function : SmallVector<Function*>(make_pointer_range(module))) {
    if (function->isDeclaration()) continue;
    if (function->hasFnAttribute(kScopedRust)) markExplicitPanics(*function, sources);
    if (isRustFunction(*function, "3std9panicking", "panic_with_hook") ||
        isRustFunction(*function, "3std9panicking", "rust_panic_with_hook")) {
      callOnEntry(*function, "__heddle_panic_begins");
    } else if (isRustFunction(*function, "3std5panic", "resume_unwind")) {
      watchResume(*function);
    } else if (function->getName().ends_with("__rust_panic_cleanup")) {
      watchCatch(*function);
    } else if (droppedTypeOf(*function).starts_with("alloc::boxed::" + kPayloadBox.str())) {
      watchDrop(*function);
    } else if (makesJoinError(*function)) {
      callOnEntry(*function, "__heddle_task_has_panicked");
    } else if (isRustFunction(*function, "3std3sys9backtrace", "__rust_begin_short_backtrace") ||
               isRustFunction(*function, "4loom6thread", "run_in_model")) {
      guard(
          *function);  // `main`, each thread's closure and each loom model are called through these
    }
  }
}

}  // namespace heddle::compile
