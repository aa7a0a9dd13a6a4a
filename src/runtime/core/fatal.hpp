// Errors of Heddle's own or of its surroundings, which are no verdict on the program.
#pragma once

#include <string>

namespace heddle::runtime {

// Prints the message and ends the process.
[[noreturn]] void giveUp(const std::string& message);

}  // namespace heddle::runtime
