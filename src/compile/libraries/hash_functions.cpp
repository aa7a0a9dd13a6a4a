#include "compile/libraries/hash_functions.hpp"

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// The argument that a library's function hashes or writes as text, which may be a pointer or a
// thread's identifier.
std::optional<unsigned> hashedArgument(StringRef name) {
  const bool isRustHash = name.contains("11write_usize") || name.contains("9write_u64");
  const bool isCxxHash = name.starts_with("_ZNKSt4hashIP") && name.contains("EclE");
  if (isRustHash || isCxxHash || name == "_ZNSolsEPKv" || name == "_ZNSolsEm") return 1;
  if (name.contains("3fmt17pointer_fmt_inner") || name == "_ZNSt7__cxx119to_stringEm") return 0;
  return std::nullopt;
}

void watchArgument(Instruction& before, llvm::Value* argument) {
  if (!argument->getType()->isPointerTy() && !argument->getType()->isIntegerTy(64)) return;
  Builder builder(&before);
  callHook(builder, Hook::HashAddress, toBits(builder, argument));
}

// libstdc++ hashes a thread's identifier as bytes.
void watchHashedWords(Function& hashBytes) {
  for (User* user : hashBytes.users()) {
    auto* call = dyn_cast<CallBase>(user);
    if (call == nullptr || call->getCalledFunction() != &hashBytes) continue;
    const auto* size = dyn_cast<ConstantInt>(call->getArgOperand(1));
    if (size == nullptr || !size->equalsInt(sizeof(std::uint64_t))) continue;
    Builder builder(call);
    watchArgument(*call, builder.CreateLoad(builder.getInt64Ty(), call->getArgOperand(0)));
  }
}

}  // namespace

void watchHashFunctions(Module& module) {
  for (Function& function : module) {
    if (function.getName() == "_ZNSt10_Hash_impl4hashEPKvmm") watchHashedWords(function);
    const std::optional<unsigned> index = hashedArgument(function.getName());
    if (!index) continue;
    const unsigned position = *index + (function.hasStructRetAttr() ? 1 : 0);
    if (position >= function.arg_size()) continue;
    if (!function.isDeclaration()) {
      watchArgument(*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(),
                    function.getArg(position));
      continue;
    }
    for (User* user : function.users()) {
      auto* call = dyn_cast<CallBase>(user);
      if (call != nullptr && call->getCalledFunction() == &function)
        watchArgument(*call, call->getArgOperand(position));
    }
  }
}

}  // namespace heddle::compile
