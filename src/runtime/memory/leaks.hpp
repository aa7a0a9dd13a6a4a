#pragma once

#include <vector>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// At the end of a run: the heap blocks to which no global, thread-local or unfinished thread leads.
// Any aligned word that points into a block counts as a pointer.
[[nodiscard]] std::vector<Region> findLeaks();

}  // namespace heddle::runtime
