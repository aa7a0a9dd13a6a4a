#include "compile/libraries/rust_channels.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

#include "compile/libraries/rust_symbols.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// `Context::with` runs the closure that does the waiting.
bool waitsOnQueue(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr || !source->getFilename().ends_with("std/src/sync/mpmc/context.rs") ||
      kindOf(function) == CodeKind::Optimised) {
    return false;
  }
  return (source->getName().starts_with("with<std::sync::mpmc::list::") ||
          source->getName().starts_with("with<std::sync::mpmc::array::")) &&
         function.arg_size() == 1 && function.getReturnType()->isVoidTy();
}

// Where the closure keeps its reference to the deadline.
std::optional<std::uint64_t> deadlineOffset(const DISubprogram& with) {
  const DITemplateParameterArray parameters = with.getTemplateParams();
  const auto* closure =
      parameters.empty() ? nullptr : dyn_cast_or_null<DICompositeType>(parameters[0]->getType());
  if (closure == nullptr) return std::nullopt;
  for (const DINode* element : closure->getElements()) {
    const auto* capture = dyn_cast<DIDerivedType>(element);
    if (capture != nullptr && capture->getName() == "_ref__deadline")
      return capture->getOffsetInBits() / 8;
  }
  return std::nullopt;
}

}  // namespace

void replaceChannelWaits(Module& module) {
  for (Function& function : module) {
    const std::optional<std::uint64_t> offset =
        waitsOnQueue(function) ? deadlineOffset(*function.getSubprogram()) : std::nullopt;
    if (!offset) continue;
    Builder builder(&emptyBody(function));
    llvm::Value* capture =
        builder.CreateConstGEP1_64(builder.getInt8Ty(), function.getArg(0), *offset);
    builder.CreateCall(module.getOrInsertFunction("__heddle_rust_channel_wait", builder.getVoidTy(),
                                                  builder.getPtrTy()),
                       builder.CreateLoad(builder.getPtrTy(), capture));
    builder.CreateRetVoid();
  }
}

}  // namespace heddle::compile
