#include "compile/passes/unused_values.hpp"

#include "compile/libraries/rust_barrier.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

bool ignoresArgument(const llvm::Value* routine) {
  const auto* function = dyn_cast<Function>(routine);
  if (function == nullptr || function->isDeclaration() || function->isInterposable() ||
      function->isVarArg() || function->hasFnAttribute(Attribute::Naked)) {
    return false;
  }
  return all_of(function->args(), [](const Argument& argument) {
    return all_of(argument.users(), [](const User* user) { return isa<ReturnInst>(user); });
  });
}

std::optional<Hook> hintFor(const CallBase& call, const Function& callee) {
  const StringRef name = callee.getName();
  if (name == "pthread_create" || name == "thrd_create") {
    const bool ignores =
        call.arg_size() >= 3 && ignoresArgument(call.getArgOperand(call.arg_size() - 2));
    return ignores ? std::optional(Hook::ArgumentIsUnused) : std::nullopt;
  }
  const bool waits = name == "pthread_barrier_wait" || isRustBarrierWait(callee);
  return waits && call.use_empty() ? std::optional(Hook::ResultIsUnused) : std::nullopt;
}

}  // namespace

void markUnusedValues(Module& module) {
  SmallVector<std::pair<CallBase*, Hook>> hints;
  for (Function& callee : module) {
    if (!callee.isDeclaration()) continue;
    for (User* user : callee.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call == nullptr || call->getCalledOperand() != &callee) continue;
      if (const std::optional<Hook> hint = hintFor(*call, callee)) hints.emplace_back(call, *hint);
    }
  }
  for (const auto& [call, hint] : hints) {
    Builder builder(call);
    callHook(builder, hint);
  }
}

}  // namespace heddle::compile
