// The memory cap of one check, which may have to share it with the other tests of a suite or with
// the other MPI ranks on its machine.
#pragma once

#include "base/memory_cap.hpp"
#include "options/settings.hpp"

namespace heddle::workers {

[[nodiscard]] MemoryCap memoryCapOf(const Settings& settings);

}  // namespace heddle::workers
