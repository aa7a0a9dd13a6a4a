// The check's memory cap, for what workers::Coordinator cannot stop: a single run that goes on
// growing, and the searches that a mode makes by itself.
#pragma once

#include <string>

namespace heddle::runtime {

// Call it before the others, once for each check.
void startMemoryLimit();

// Cheap, and safe in a signal handler.
[[nodiscard]] bool isOutOfMemory();
[[nodiscard]] std::string describeMemoryLimit();
// Ends the run as `incomplete` if the cap is reached.
void failIfOutOfMemory();

}  // namespace heddle::runtime
