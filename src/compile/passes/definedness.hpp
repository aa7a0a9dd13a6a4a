// Follows uninitialised bytes through registers, as MemorySanitizer does, but with one bit for each
// byte. Copying such bytes is no error; deciding something by them is. Where bytes are too coarse
// to tell, the result counts as defined: a miss is better than a false alarm.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include "compile/passes/code_kind.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

// Gives the code that follows an invoke a block of its own, ahead of any phi that uses the result.
void separateContinuation(llvm::InvokeInst& invoke);

// Use: construct it before accesses are lowered, tell it about each of them, then call finish().
class Definedness {
 public:
  explicit Definedness(llvm::Function& function);

  // `value` came from memory, with this undefined mask.
  void setMask(llvm::Value* value, llvm::Value* mask);
  // Argument `index` of the hook is to be the undefined mask of `value`.
  void passMask(llvm::CallInst* hook, unsigned index, llvm::Value* value);
  // Reports just before `user` if the lowest byte of `value` is undefined.
  void require(llvm::Instruction* user, llvm::Value* value);

  // Emits the masks that something needs, and the checks.
  void finish();

 private:
  struct Demand {
    llvm::Instruction* user;
    llvm::WeakTrackingVH value;  // follows a load to the hook that replaces it
    unsigned index;              // of the operand that receives the mask, or kCheck
  };
  static constexpr unsigned kCheck = ~0U;

  void collectDemands(llvm::Instruction& instruction);
  void findSuspects();
  [[nodiscard]] llvm::DenseSet<llvm::Value*> findNeeded() const;
  void emitMasks(const llvm::DenseSet<llvm::Value*>& needed);
  void emitCheck(llvm::Instruction* user, llvm::Value* mask);
  [[nodiscard]] llvm::Value* maskOf(llvm::Value* value) const;

  llvm::Function& function_;
  CodeKind kind_;
  std::vector<Demand> demands_;
  llvm::DenseMap<llvm::Value*, llvm::Value*> masks_;
  llvm::DenseSet<llvm::Value*> suspects_;  // values that may have an undefined byte
};

}  // namespace heddle::compile
