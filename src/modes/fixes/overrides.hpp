// Gives the program other memory orders than its source has, in a candidate run of the search for
// a fix. fixes/candidate_file.hpp has the terms.
#pragma once

#include "runtime/core/observers.hpp"

namespace heddle::runtime {

// Does nothing in an ordinary check. Throws std::runtime_error if the plan cannot be read.
void attachOrderOverrides(Observers& observers);

}  // namespace heddle::runtime
