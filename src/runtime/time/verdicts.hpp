// Has the last word on a run that involves time. It discards one whose threads' decisions
// contradict each other, and one that ends in a watchdog. Of any other it records the delays.
#pragma once

#include "runtime/core/observers.hpp"

namespace heddle::runtime::time {

void attachVerdicts(Observers& observers);

}  // namespace heddle::runtime::time
