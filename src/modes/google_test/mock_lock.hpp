// GoogleMock's lock. The order of two calls to a mock decides which expectation each meets, so it
// is explored. But the code that a mock stands for may have no lock, so this one orders only what
// is done while it is held.
#pragma once

#include "graph/event.hpp"

namespace heddle::runtime {

// Whether the running thread holds such a lock, which `other` also held after `steps` events.
[[nodiscard]] bool sharesMockLock(ThreadId other, Step steps);

}  // namespace heddle::runtime
