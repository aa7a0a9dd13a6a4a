#include "compile/codegen.hpp"

#include <fmt/core.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Host.h>

#include "compile/abi_hash.hpp"
#include "compile/debug_variables.hpp"
#include "compile/error.hpp"
#include "compile/line_tables.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// The executable lies far above 4 GB and must reach every import through a relocation that the
// runtime can redirect. Its own definitions cannot be interposed, and need no such detour.
void bindSymbols(Module& module) {
  for (GlobalValue& symbol : module.global_values()) {
    if (auto* variable = dyn_cast<GlobalVariable>(&symbol);
        variable != nullptr && variable->hasAvailableExternallyLinkage()) {
      variable->setInitializer(nullptr);
      variable->setLinkage(GlobalValue::ExternalLinkage);
    }
    if (symbol.hasDefaultVisibility()) symbol.setDSOLocal(!symbol.isDeclaration());
  }
}

// foreign_code.ld tells instrumented code from any other by the names of its sections.
void markAsInstrumented(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    function.setSection("");
    function.setSectionPrefix(std::string("heddle.") + kAbiHash);
  }
}

void emit(Module& module, TargetMachine& target, const std::filesystem::path& file,
          CodeGenFileType type) {
  bindSymbols(module);
  markAsInstrumented(module);
  if (keepsVariables(module)) copyVariablesToStack(module);
  keepLineTablesOnly(module);
  std::error_code error;
  raw_fd_ostream stream(file.string(), error);
  if (!error) {
    legacy::PassManager passes;
    target.addPassesToEmitFile(passes, stream, nullptr, type);
    passes.run(module);
    stream.flush();
    error = stream.error();
    stream.clear_error();
  }
  if (error) throw BuildError(fmt::format("cannot write `{}`: {}", file.string(), error.message()));
}

}  // namespace

std::unique_ptr<TargetMachine> targetFor(Module& module) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  InitializeNativeTargetAsmParser();
  const Triple triple(sys::getProcessTriple());
  std::string error;
  const Target* target = TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) throw BuildError(fmt::format("LLVM cannot generate code here: {}", error));

  TargetOptions options;
  options.EmulatedTLS = true;  // a thread is a fiber, so the runtime must choose the copy
  options.TrapUnreachable = true;
  options.FunctionSections = true;  // lets the linker drop what a program leaves unused of std
  options.DataSections = true;
  options.UniqueSectionNames = false;
  options.UseInitArray = true;
  std::unique_ptr<TargetMachine> machine(target->createTargetMachine(
      triple, "", "", options, Reloc::PIC_, CodeModel::Small, CodeGenOptLevel::None));
  module.setTargetTriple(triple);
  module.setDataLayout(machine->createDataLayout());
  return machine;
}

void emitObject(Module& module, TargetMachine& target, const std::filesystem::path& object) {
  emit(module, target, object, CodeGenFileType::ObjectFile);
}

void emitAssembly(Module& module, TargetMachine& target, const std::filesystem::path& file) {
  emit(module, target, file, CodeGenFileType::AssemblyFile);
}

}  // namespace heddle::compile
