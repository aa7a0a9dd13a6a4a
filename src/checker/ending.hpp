// Says what it means that no thread can go on.
#pragma once

#include <optional>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

[[nodiscard]] Ending classifyEnding();

// For Ending::Hung: the deadlock or the livelock.
[[nodiscard]] Fault describeHang();

}  // namespace heddle::runtime
