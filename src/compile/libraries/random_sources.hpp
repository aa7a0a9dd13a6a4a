// Recognises the libraries' functions that return random numbers, for passes/random_picks.hpp.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>

#include "runtime/core/abi.hpp"

namespace heddle::compile {

// A generator that the program seeds itself is no such source: it must repeat its sequence.
[[nodiscard]] std::optional<abi::RandomSource> randomSourceOf(const llvm::Function& function);

// Whether the function takes a count, and returns a random number below it.
[[nodiscard]] bool isLibraryPick(const llvm::Function& function);

}  // namespace heddle::compile
