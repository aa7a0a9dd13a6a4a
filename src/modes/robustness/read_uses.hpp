// Which loads have had their value used, in a program that was built for `robust --observational`.
// compile/passes/read_uses.hpp has the other side.
#pragma once

#include "graph/event.hpp"

namespace heddle::runtime {

// So far in this run. A load that the passes do not follow counts as used.
[[nodiscard]] bool isUnusedLoad(const Event& event);

}  // namespace heddle::runtime
