// Turns debug information into the abi::Variable and abi::Type records that reports name memory by.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace heddle::compile {

// The kind of metadata under which attachVariables leaves a local its DILocalVariable.
inline constexpr llvm::StringLiteral kVariableMetadata = "heddle.variable";

// Moves each local's source variable onto its alloca, where it survives inlining, and drops the
// function's other variable locations, which would only slow the remaining passes down.
void attachVariables(llvm::Function& function);

// For a program that runs in the folder where it is compiled. Its records then name files from
// there, so that it is the same executable wherever that folder lies.
void askForRelativePaths(llvm::Module& module);

class VariableRecords {
 public:
  // Records are private constants of the module.
  explicit VariableRecords(llvm::Module& module) : module_(module) {}

  // A null pointer for one that has no name.
  llvm::Constant* of(const llvm::AllocaInst& local);
  llvm::Constant* of(const llvm::GlobalVariable& global);

 private:
  llvm::Constant* variable(const llvm::DIVariable* source);
  llvm::Constant* type(const llvm::DIType* source, unsigned depth);
  llvm::Constant* arrayType(const llvm::DICompositeType& source, unsigned depth);
  llvm::Constant* structType(const llvm::DICompositeType& source, unsigned depth);
  llvm::Constant* typeRecord(std::uint64_t size, llvm::Constant* element,
                             llvm::ArrayRef<llvm::Constant*> fields);
  llvm::Constant* string(llvm::StringRef text);
  llvm::Constant* word(std::uint64_t value);
  llvm::Constant* null();
  llvm::Constant* emit(llvm::Constant* content);

  llvm::Module& module_;
  llvm::DenseMap<std::pair<const llvm::DIType*, unsigned>, llvm::Constant*> types_;
  llvm::DenseMap<llvm::Constant*, llvm::Constant*> emitted_;  // by content
};

}  // namespace heddle::compile
