// Binds the executable's imports to their models. See os/model.hpp.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// An import with no model is bound to an address of its own that cannot be executed. Returns that
// import's name, or null for any other address.
[[nodiscard]] const char* unmodelledImportAt(Address address);

}  // namespace heddle::runtime
