// Joins the layers: attaches each module to the hooks that it observes.
#pragma once

#include "runtime/core/observers.hpp"

namespace heddle::runtime {

// Throws std::runtime_error if a mode cannot read what it needs.
void attachAll(Observers& observers);

}  // namespace heddle::runtime
