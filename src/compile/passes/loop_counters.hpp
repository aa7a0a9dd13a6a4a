// Recognises a register that counts a loop's rounds, and lists the values at which it can change a
// decision. runtime/loops/counters.hpp says what becomes of them.
//
// A counter takes one constant step or is reset to a constant. Whatever it decides, it decides by
// a comparison with a value that is fixed before the loop, or by its remainder modulo a constant.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

#include <optional>

#include "compile/libraries/rust_delays.hpp"

namespace heddle::compile {

struct LoopCounter {
  // Some decision may differ between `base + offset` and the value below it.
  struct Threshold {
    llvm::Value* base;
    std::int64_t offset;
    friend bool operator==(Threshold, Threshold) = default;
  };

  llvm::PHINode* phi = nullptr;
  std::int64_t step = 0;
  llvm::SmallVector<Threshold, 4> thresholds;
  // The same for the remainders modulo `modulus`.
  std::uint64_t modulus = 0;
  llvm::SmallVector<std::uint64_t, 2> remainders;
  // Set if it may not wrap round: whether it is signed.
  std::optional<bool> overflowsAsSigned;
};

// `phi` is in the loop's header.
[[nodiscard]] std::optional<LoopCounter> asCounter(llvm::PHINode& phi, const llvm::Loop& loop,
                                                   const llvm::DominatorTree& dominators,
                                                   const llvm::PostDominatorTree& postDominators,
                                                   const WithoutCounterPanics& view);

// Remembers that the language forbids this sum to overflow. Run before its flags are dropped.
void noteSignedSum(llvm::Instruction& instruction);

}  // namespace heddle::compile
