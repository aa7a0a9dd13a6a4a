#include "compile/entry.hpp"

#include <fmt/format.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>

#include "compile/error.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

bool isRust(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  return source != nullptr &&
         source->getUnit()->getSourceLanguage().getUnversionedName() == dwarf::DW_LANG_Rust;
}

// As the user would write it, such as `tests::push`. Empty for a library's function.
std::string pathOf(const Function& function, const std::string& crate) {
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr) return StringRef(demangle(function.getName())).rsplit('(').first.str();
  std::string path = source->getName().str();
  for (const DIScope* scope = source->getScope(); isa_and_nonnull<DINamespace, DIType>(scope);
       scope = scope->getScope()) {
    if (!scope->getName().empty()) path.insert(0, (scope->getName() + "::").str());
  }
  StringRef rest = path;
  const bool isOurs = isRust(function) ? rest.consume_front(crate + "::")
                                       : !rest.starts_with("std::") && !rest.starts_with("__");
  return isOurs ? rest.str() : "";
}

Function& findByName(Module& module, const std::string& name, const std::string& crate) {
  if (Function* symbol = module.getFunction(name); symbol != nullptr && !symbol->isDeclaration()) {
    return *symbol;
  }
  if (name == "main") throw BuildError(kNoMainMessage);
  std::vector<Function*> exact;
  std::vector<Function*> nested;
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    const std::string path = pathOf(function, crate);
    if (path.empty()) continue;
    if (path == name || "crate::" + path == name || fmt::format("{}::{}", crate, path) == name) {
      exact.push_back(&function);
    }
    if (path.ends_with("::" + name)) nested.push_back(&function);
  }
  std::vector<Function*>& found = exact.empty() ? nested : exact;
  if (found.empty()) throw BuildError(fmt::format("the program defines no function `{}`", name));
  // Of several overloads, only one can be called without arguments.
  const auto takesArguments = [](const Function* each) { return !each->arg_empty(); };
  if (!all_of(found, takesArguments)) std::erase_if(found, takesArguments);
  if (found.size() == 1) return *found.front();
  std::vector<std::string> paths;
  paths.reserve(found.size());
  for (const Function* function : found) paths.push_back(pathOf(*function, crate));
  std::ranges::sort(paths);
  throw BuildError(fmt::format("`{}` could be any of `{}`", name, fmt::join(paths, "`, `")));
}

}  // namespace

Function& findEntry(Module& module, const std::string& name, const std::string& crate) {
  Function& entry = findByName(module, name, crate);
  if (name == "main") return entry;
  // An `Err` that nobody looked at would pass for success.
  if (!entry.arg_empty() || (isRust(entry) && !entry.getReturnType()->isVoidTy())) {
    throw BuildError(fmt::format(
        "`{}` cannot be the entry: it must take no arguments and return nothing", name));
  }
  return entry;
}

std::vector<Function*> findAtTopLevel(Module& module, const std::string& name,
                                      const std::string& crate) {
  if (Function* symbol = module.getFunction(name); symbol != nullptr && !symbol->isDeclaration()) {
    return {symbol};
  }
  std::vector<Function*> found;
  for (Function& function : module) {
    if (!function.isDeclaration() && pathOf(function, crate) == name) found.push_back(&function);
  }
  return found;
}

void callEntryFrom(Function& entry, const std::string& symbol) {
  Module& module = *entry.getParent();
  if (Function* old = module.getFunction("main")) {
    old->setName("main.unused");
    if (!old->isDeclaration()) old->setLinkage(Function::InternalLinkage);
  }
  IRBuilder<> builder(module.getContext());
  Function* caller = Function::Create(FunctionType::get(builder.getInt32Ty(), false),
                                      Function::ExternalLinkage, symbol, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", caller));
  builder.CreateCall(&entry)->setCallingConv(entry.getCallingConv());
  builder.CreateRet(builder.getInt32(0));
}

}  // namespace heddle::compile
