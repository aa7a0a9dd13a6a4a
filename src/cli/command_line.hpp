// What the command lines of `heddle`, `cargo heddle` and a protocol's `main` have in common.
#pragma once

#include <string>
#include <string_view>

#include "cli/commands.hpp"

namespace heddle::cli {

// The last line of each help.
constexpr const char* kExitCodes =
    "Exit codes: 0 ok, 1 a bug, 2 bad usage or input, 3 incomplete, 4 unsupported.";

// Throws a plainer error if CLI11's message is one such as "--model: 1 required rc11|ra missing".
// Its exception has no other way to name the option. Only the wording depends on this.
inline void rewordMissingValue(std::string_view message) {
  if (!message.ends_with(" missing")) return;
  throw UsageError(std::string(message.substr(0, message.find(':'))) + " needs a value");
}

}  // namespace heddle::cli
