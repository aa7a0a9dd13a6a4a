// The terms of a function's registers, as runtime/time/abi.hpp describes them. They are emitted on
// demand, so a value that never reaches a branch, a store or a call costs nothing.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compile/passes/hooks.hpp"
#include "runtime/time/abi.hpp"

namespace heddle::compile {

// A number within a value, which is a scalar or a small aggregate.
struct Leaf {
  llvm::Type* type;
  std::uint64_t offset;
  llvm::SmallVector<unsigned, 2> path;
};
[[nodiscard]] llvm::SmallVector<Leaf, 2> leavesOf(llvm::Type* type, const llvm::DataLayout& layout);

// In bits, or abi::kReal.
[[nodiscard]] unsigned timeWidthOf(const llvm::Type* number);
// The number in the form that the hooks take.
llvm::Value* asTimeWord(Builder& builder, llvm::Value* number);

// Calls the hook `__heddle_time_NAME`. Integer arguments must have their parameters' widths.
llvm::CallInst* callTimeHook(Builder& builder, llvm::StringRef name, llvm::Type* result,
                             llvm::ArrayRef<llvm::Value*> arguments);

// Use: name the sources, call spread(), ask for terms, and call finish().
class TimeTerms {
 public:
  // For each leaf of a value, its term, or null if it cannot have one.
  using Terms = llvm::SmallVector<llvm::Value*, 2>;

  explicit TimeTerms(llvm::Function& function) : function_(function) {}

  void addSource(llvm::Value* value, Terms terms);
  void spread();

  [[nodiscard]] bool mayHaveTerm(const llvm::Value* value) const {
    return candidates_.contains(value);
  }
  // Whether the user's result gets a term from this operand. If not, it needs the number itself.
  [[nodiscard]] static bool passesTermOn(const llvm::Use& operand);
  [[nodiscard]] Terms of(llvm::Value* value);

  void finish();
  // A term is selected by the same condition as its value, which may have been replaced since.
  void copyConditions();

 private:
  Terms emit(llvm::Instruction& instruction);
  Terms emitSelect(llvm::SelectInst& select, Builder& builder);
  Terms emitIntrinsic(llvm::IntrinsicInst& call, Builder& builder);
  Terms emitAggregate(llvm::Instruction& instruction);
  llvm::Value* termOf(llvm::Value* scalar);

  llvm::Function& function_;
  llvm::DenseSet<const llvm::Value*> candidates_;
  llvm::DenseMap<llvm::Value*, Terms> terms_;
  llvm::SmallVector<llvm::PHINode*> phis_;  // whose terms still lack their incoming values
  llvm::SmallVector<std::pair<llvm::SelectInst*, llvm::SelectInst*>> selects_;  // term and value
};

}  // namespace heddle::compile
