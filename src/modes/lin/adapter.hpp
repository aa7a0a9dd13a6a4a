// The adapter of `heddle lin` as a structure under test.
#pragma once

#include "modes/lin/plan.hpp"

namespace heddle::runtime::lin {

// Null unless the program is an adapter, and its `init` has returned.
[[nodiscard]] const Plan* planOfAdapter();

}  // namespace heddle::runtime::lin
