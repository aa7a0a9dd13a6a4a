// `heddle robust` for compiled code: says which events are the program's behaviour, and makes a
// cycle among them a fault.
#pragma once

#include "runtime/core/observers.hpp"
namespace heddle::runtime {

// Does nothing in an ordinary check.
void attachRobustness(Observers& observers);

}  // namespace heddle::runtime
