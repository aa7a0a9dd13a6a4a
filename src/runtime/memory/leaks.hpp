// The search for leaks that --leaks asks for.
#pragma once

#include <vector>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// At the end of a run: the heap blocks to which no global, thread-local or unfinished thread leads.
// Any aligned word that points into a block counts as a pointer.
// The first thread counts as unfinished if it ends in each run and yet goes on after the search.
[[nodiscard]] std::vector<Region> findLeaks(bool firstThreadGoesOn);

}  // namespace heddle::runtime
