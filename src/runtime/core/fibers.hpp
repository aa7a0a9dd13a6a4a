// Switches the processor between the search and the program's threads, each of which is a fiber.
#pragma once

#include "runtime/core/machine.hpp"

namespace heddle::runtime {

// Null stands for the search. Returns when something switches back.
void switchTo(Thread* next);

// Hands over to the search for good. The fiber is left as it is, without unwinding.
[[noreturn]] void leaveRun();

}  // namespace heddle::runtime
