// Unoptimised Rust wraps even a counter's arithmetic in checks that may panic. Taken at face value,
// they would keep every back-off loop from ever counting as idle.
#pragma once

#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace heddle::compile {

// The back-off of std's channels only ever passes time, so it becomes one pause.
void shortenChannelBackOff(llvm::Module& module);

// Whether `next` is what a `for` loop over a range makes of `counter`. It equals the counter only
// when the loop is about to end.
[[nodiscard]] bool isNextOfRange(const llvm::Value& next, const llvm::PHINode& counter);

// The load, if the branch checks for overflow of a small step from a wide number that was loaded.
[[nodiscard]] const llvm::LoadInst* findCountCheckedBy(const llvm::Instruction& branch);
// Whether a count that is given this value still takes billions of small steps to overflow.
[[nodiscard]] bool isSmallOrStepped(const llvm::Value& value, const llvm::Value& address);

// While this exists, the function's control flow lacks the edges to those panics that no waiting
// thread lives to see: the overflow of a wide counter that starts near zero and takes small steps.
// It also lacks the checks that cannot fail, and the impossible arm of each `match`. The function
// may only be analysed meanwhile.
class WithoutCounterPanics {
 public:
  WithoutCounterPanics(llvm::Function& function, const llvm::DominatorTree& dominators);
  WithoutCounterPanics(const WithoutCounterPanics&) = delete;
  WithoutCounterPanics& operator=(const WithoutCounterPanics&) = delete;
  ~WithoutCounterPanics();

  // Whether a panic was left out that this register would cause in the end.
  [[nodiscard]] bool mayOverflow(const llvm::PHINode& phi) const {
    return mayOverflow_.contains(&phi);
  }

 private:
  struct Edge {
    llvm::Instruction* check;
    unsigned index;
    llvm::BasicBlock* panic;
    llvm::Value* condition;
  };
  llvm::SmallVector<Edge, 4> removed_;
  llvm::SmallPtrSet<const llvm::Value*, 8> mayOverflow_;
};

}  // namespace heddle::compile
