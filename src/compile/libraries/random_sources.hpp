// Recognises the libraries' functions that return random numbers, for passes/random_picks.hpp.
#pragma once

#include <llvm/IR/Module.h>

#include <optional>

#include "runtime/core/abi.hpp"

namespace heddle::compile {

enum class RandomRange : std::uint8_t {
  Unknown,
  Bits31,
  Bits32,
  Fraction,       // at least 0, and below 1
  BelowArgument,  // its first
  BetweenEnds,    // its third argument points to the least and the greatest
};

struct RandomFunction {
  abi::RandomSource source;
  RandomRange range;
};

// Finds out whether the engines and distributions of <random> count. Run before inlining.
void markUnforeseenNumbers(llvm::Module& module);

// A generator whose seed the program knows is no such function: it must repeat its sequence.
[[nodiscard]] std::optional<RandomFunction> asRandomFunction(const llvm::Function& function);

// Whether the function takes a count and returns a random number below it, and may be inlined.
[[nodiscard]] bool isLibraryPick(const llvm::Function& function);

}  // namespace heddle::compile
