// A check that is a candidate run of other memory orders. fixes/candidate_file.hpp has the terms.
#pragma once

#include "runtime/core/observers.hpp"

namespace heddle::runtime {

// Does nothing in an ordinary check. Throws std::runtime_error if the plan cannot be read.
void attachOrderOverrides(Observers& observers);

}  // namespace heddle::runtime
