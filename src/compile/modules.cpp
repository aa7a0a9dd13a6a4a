#include "compile/modules.hpp"

#include <fmt/core.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compile/error.hpp"
#include "compile/passes/code_kind.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

std::unique_ptr<MemoryBuffer> readFile(const std::filesystem::path& file) {
  auto content = MemoryBuffer::getFile(file.string());
  if (!content) {
    throw BuildError(
        fmt::format("cannot read `{}`: {}", file.string(), content.getError().message()));
  }
  return std::move(*content);
}

// Before modules are joined, since their flags merge.
void markScopedRust(Module& module) {
  cantFail(module.materializeMetadata());
  if (module.getModuleFlag(kScopedRust) == nullptr) return;
  for (Function& function : module) {
    if (!function.isDeclaration()) function.addFnAttr(kScopedRust);
  }
}

std::unique_ptr<Module> orFail(Expected<std::unique_ptr<Module>> module, MemoryBufferRef bitcode) {
  if (!module) {
    throw BuildError(fmt::format("`{}` is not bitcode that LLVM {} can read: {}",
                                 bitcode.getBufferIdentifier().str(), LLVM_VERSION_MAJOR,
                                 toString(module.takeError())));
  }
  markScopedRust(**module);
  return std::move(*module);
}

std::unique_ptr<Module> parseBitcode(MemoryBufferRef bitcode, LLVMContext& context) {
  return orFail(parseBitcodeFile(bitcode, context), bitcode);
}

// Such a symbol is unique to its crate. The standard library calls none but rustc's own shims.
bool isOrdinaryRustSymbol(const GlobalValue& symbol) {
  constexpr std::size_t kHashLength = sizeof "17h0123456789abcdefE" - 1;
  const StringRef name = symbol.getName();
  const bool isMangled = name.starts_with("_R") || (name.starts_with("_ZN") &&
                                                    name.take_back(kHashLength).starts_with("17h"));
  return isMangled && !name.contains("___rustc");
}

std::unique_ptr<Module> parseText(MemoryBufferRef text, LLVMContext& context) {
  SMDiagnostic diagnostic;
  std::unique_ptr<Module> module = parseAssembly(text, diagnostic, context);
  if (module != nullptr) return module;
  std::string message;
  raw_string_ostream stream(message);
  diagnostic.print(nullptr, stream, /*ShowColors=*/false);
  throw BuildError(fmt::format("`{}` is not valid LLVM IR:\n{}", text.getBufferIdentifier().str(),
                               StringRef(message).rtrim().str()));
}

// Debug information says whether a function was optimised. Without any, `byDefault` holds.
void markOptimisedFunctions(Module& module, bool byDefault) {
  for (Function& function : module) {
    if (function.isDeclaration() || function.hasFnAttribute(kScopedRust)) continue;
    const DISubprogram* source = function.getSubprogram();
    if (source != nullptr ? source->isOptimized() : byDefault) markOptimised(function);
  }
}

void collectErrors(const DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() != DS_Error) return;
  raw_string_ostream stream(*static_cast<std::string*>(errors));
  DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
}

// LLVM's readers verify every module that has debug information, which is slow, and they abort
// the process if it is broken.
void stopReadersVerifying() {
  if (cl::Option* option = cl::getRegisteredOptions().lookup("disable-auto-upgrade-debug-info")) {
    static_cast<cl::opt<bool>*>(option)->setValue(true);
  }
}

}  // namespace

ModuleSet::ModuleSet() {
  stopReadersVerifying();
  context_.setDiagnosticHandlerCallBack(collectErrors, &errors_);
}

void ModuleSet::addUserIr(const std::filesystem::path& file) {
  const auto content = readFile(file);
  auto module = (file.extension() == ".ll" ? parseText : parseBitcode)(*content, context_);
  std::string problems;
  raw_string_ostream stream(problems);
  bool brokenDebugInfo = false;
  if (verifyModule(*module, &stream, &brokenDebugInfo)) {
    throw BuildError(fmt::format("`{}` is not valid LLVM IR:\n{}", file.string(),
                                 StringRef(problems).rtrim().str()));
  }
  if (brokenDebugInfo) StripDebugInfo(*module);
  markOptimisedFunctions(*module, /*byDefault=*/false);
  join(std::move(module));
}

void ModuleSet::addCompiled(const std::filesystem::path& file) {
  join(parseBitcode(*readFile(file), context_));
}

void ModuleSet::addPrebuilt(MemoryBufferRef bitcode) {
  auto module = parseBitcode(bitcode, context_);
  markOptimisedFunctions(*module, /*byDefault=*/true);
  join(std::move(module));
}

void ModuleSet::addNeededParts(const std::vector<MemoryBufferRef>& library) {
  // Members refer to each other in any order, so several must first become one.
  if (library.empty()) return;
  std::unique_ptr<Module> module =
      orFail(getLazyBitcodeModule(library[0], context_, true), library[0]);
  if (library.size() > 1) cantFail(module->materializeAll());
  for (const MemoryBufferRef member : drop_begin(library)) {
    if (Linker::linkModules(*module, parseBitcode(member, context_))) {
      throw BuildError(fmt::format("the files do not link: {}", errors_));
    }
  }
  for (GlobalObject& symbol : module->global_objects()) {
    if (symbol.hasExternalLinkage() && !symbol.isDeclaration() && isOrdinaryRustSymbol(symbol)) {
      symbol.setLinkage(GlobalValue::LinkOnceODRLinkage);  // the linker takes these on demand
    }
  }
  join(std::move(module));
  markOptimisedFunctions(*joined_, /*byDefault=*/false);
}

void ModuleSet::join(std::unique_ptr<Module> module) {
  const Triple& triple = module->getTargetTriple();
  if (!triple.empty() && triple.getArch() != Triple(sys::getProcessTriple()).getArch()) {
    throw BuildError(
        fmt::format("the program was compiled for {}, but Heddle runs it on this machine ({})",
                    triple.str(), sys::getProcessTriple()));
  }
  if (joined_ == nullptr) {
    joined_ = std::move(module);
    return;
  }
  for (Function& function : *module) {
    if (!kept_.empty() && function.isDiscardableIfUnused() && function.arg_empty() &&
        function.getName().contains(kept_)) {
      appendToCompilerUsed(*module, {&function});
    }
  }
  if (Linker::linkModules(*joined_, std::move(module))) {
    throw BuildError(fmt::format("the files do not link: {}", errors_));
  }
}

bool isBitcodeFile(const std::filesystem::path& file) {
  file_magic kind;
  return !identify_magic(file.string(), kind) && kind == file_magic::bitcode;
}

bool importsCxxSymbols(const Module& module) {
  return any_of(module.global_values(), [](const GlobalValue& symbol) {
    const StringRef name = symbol.getName();
    return symbol.isDeclaration() &&
           (name.starts_with("_Z") || name.starts_with("__cxa_") || name.starts_with("__gxx_"));
  });
}

void hideRustSymbols(Module& module) {
  for (GlobalObject& symbol : module.global_objects()) {
    if (isOrdinaryRustSymbol(symbol) && !symbol.isDeclarationForLinker()) {
      symbol.setLinkage(GlobalValue::InternalLinkage);
      symbol.setComdat(nullptr);
    }
  }
}

}  // namespace heddle::compile
