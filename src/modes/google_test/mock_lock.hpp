// GoogleMock's lock. The order of two calls to a mock decides which expectation each meets, so it
// is explored. But the code that a mock stands for may have no lock, so this one orders only what
// is done while it is held.
#pragma once

#include "runtime/core/observers.hpp"

namespace heddle::runtime {

void attachMockLock(Observers& observers);

}  // namespace heddle::runtime
