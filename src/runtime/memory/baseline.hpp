// The program's memory as start-up left it. Large ranges are write-protected, and copied only
// once some run has written to them.
#pragma once

#include "runtime/core/saved_bytes.hpp"

namespace heddle::runtime {

void takeBaseline();
void dropBaseline();
// The pieces that runs may have changed. The list only grows.
[[nodiscard]] const SavedBytes& baseline();

// For the handler of SIGSEGV. Returns whether the write can now be made.
[[nodiscard]] bool noteFirstWrite(Address address);

}  // namespace heddle::runtime
