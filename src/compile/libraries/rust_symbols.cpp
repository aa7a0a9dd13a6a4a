#include "compile/libraries/rust_symbols.hpp"

#include <llvm/IR/DebugInfoMetadata.h>

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

struct Replacement {
  StringLiteral module;
  StringLiteral name;
  StringLiteral symbol;
};

constexpr Replacement kReplacements[] = {
    {"3std2io5stdio", "_print", "__heddle_rust_print"},
    {"3std2io5stdio", "_eprint", "__heddle_rust_eprint"},
    {"3std2io5stdio", "attempt_print_to_stderr", "__heddle_rust_main_error"},
    {"3std9panicking", "default_hook", "__heddle_rust_panic_hook"},
};

void forward(Function& function, FunctionCallee replacement) {
  Builder builder(&emptyBody(function));
  const SmallVector<llvm::Value*, 2> arguments(make_pointer_range(function.args()));
  CallInst* result = builder.CreateCall(replacement, arguments);
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
}

// The library calls these unless the program has a #[global_allocator]. Newer compilers mangle the
// names.
void replaceDefaultAllocator(Module& module) {
  for (Function& function : module) {
    const auto [scope, act] = function.getName().split("__rdl_");
    if (function.isDeclaration() || !(scope.empty() || scope.contains("___rustc")) ||
        !is_contained({"alloc", "alloc_zeroed", "dealloc", "realloc"}, act)) {
      continue;
    }
    forward(function,
            module.getOrInsertFunction(("__heddle_rust_" + act).str(), function.getFunctionType()));
  }
}

// Of two threads that end the process, the library lets the second `pause` until the first is done.
void replacePauseAtExit(Module& module) {
  Function* pause = module.getFunction("pause");
  if (pause == nullptr) return;
  for (User* user : make_early_inc_range(pause->users())) {
    auto* call = dyn_cast<CallBase>(user);
    const DILocation* place = call != nullptr ? call->getDebugLoc().get() : nullptr;
    if (place != nullptr && place->getScope()->getSubprogram()->getName() == "unique_thread_exit") {
      call->setCalledFunction(
          module.getOrInsertFunction("__heddle_await_exit", call->getFunctionType()));
    }
  }
}

}  // namespace

bool isRustFunction(const Function& function, StringRef module, StringRef name) {
  auto [before, rest] = function.getName().split(module);
  std::size_t length = 0;
  if (rest.consumeInteger(10, length) || length != name.size()) return false;
  // The hash that ends a legacy name starts with "17h".
  if (before == "_ZN") return rest.consume_front(name) && rest.starts_with("17h");
  // The newer mangling opens with an `Nv` for each function on the path, and puts an underscore
  // between a length and a name that starts with one.
  rest.consume_front("_");
  const bool isOutermost = before.consume_front("_RNv") || before.consume_front("_RINv");
  return isOutermost && before.starts_with("Nt") && rest.starts_with(name);
}

bool isRustThreadFunction(const Function& function, StringRef name) {
  return isRustFunction(function, "3std6thread9functions", name) ||
         isRustFunction(function, "3std6thread", name);
}

BasicBlock& emptyBody(Function& function) {
  const GlobalValue::LinkageTypes linkage = function.getLinkage();
  function.deleteBody();
  function.setLinkage(linkage);
  return *BasicBlock::Create(function.getContext(), "", &function);
}

void replaceRustFunctions(Module& module) {
  replaceDefaultAllocator(module);
  replacePauseAtExit(module);
  for (const auto& [path, name, symbol] : kReplacements) {
    Function* replacement = module.getFunction(symbol);
    if (replacement == nullptr) continue;
    for (Function& function : module) {
      if (!function.isDeclaration() && isRustFunction(function, path, name) &&
          function.getFunctionType() == replacement->getFunctionType()) {
        forward(function, replacement);
      }
    }
  }
}

void checkFormattedNumbers(Module& module) {
  for (Function& function : module) {
    const DISubprogram* source = function.getSubprogram();
    if (function.isDeclaration() || source == nullptr || source->getName() != "fmt" ||
        function.arg_size() != 2 || !function.getArg(0)->getType()->isPointerTy()) {
      continue;
    }
    const StringRef file = source->getFilename();
    if (file.ends_with("library/core/src/fmt/num.rs") ||
        file.ends_with("library/core/src/fmt/float.rs")) {
      Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      callHook(builder, Hook::Used, {function.getArg(0), builder.getInt64(1)});
    }
  }
}

}  // namespace heddle::compile
