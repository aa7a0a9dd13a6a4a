// Links instrumented objects with the runtime.
//
// The executable lies at abi::kImageBase and exports abi::kProgramSymbol alone, so that a
// program's own `malloc` never interposes on the runtime's. Every library function that it calls
// is reached through a dynamic relocation, which the runtime points at a model.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/process.hpp"

namespace heddle::compile {

struct LinkRequest {
  std::vector<std::filesystem::path> objects;
  std::vector<std::string> flags;               // the user's libraries, -l and -L, in order
  std::vector<std::filesystem::path> archives;  // searched last
  bool needsCxxLibrary = false;
  std::vector<std::string> compilerFlags;  // which may choose that library
  std::filesystem::path executable;
};

[[nodiscard]] Command linkCommand(const LinkRequest& request);

void link(const LinkRequest& request);  // throws BuildError

}  // namespace heddle::compile
