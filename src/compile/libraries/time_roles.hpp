// Decides which code follows the readings of clocks, and adapts the libraries' parts that handle
// them. time_values.hpp does the following.
#pragma once

#include <llvm/IR/Module.h>

namespace heddle::compile {

enum class TimeRole : std::uint8_t {
  None,     // the runtime notices if such code meets a time, and the verdict is then incomplete
  Follows,  // it computes the term of each number
  Prints,   // it turns numbers into text, and takes any value that a time may have
  Ticks,    // it follows, and its result is a tick of a trusted timer library
};

// For a module that is only a part of a program, whose other parts may hand it times.
void expectTimesFromElsewhere(llvm::Module& module);

// Before inlining. A program that neither reads a clock nor waits with a timeout is left as it is.
void assignTimeRoles(llvm::Module& module);

[[nodiscard]] TimeRole timeRoleOf(const llvm::Function& function);

// A role is lost if its function is inlined into one that follows.
[[nodiscard]] inline bool keepsTimeRoleApart(const llvm::Function& function) {
  return timeRoleOf(function) > TimeRole::Follows;
}

// Whether a function of the C or C++ library only prints its arguments, or takes them as a seed.
[[nodiscard]] bool printsArguments(const llvm::Function& declaration);

}  // namespace heddle::compile
