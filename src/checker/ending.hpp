// Says what it means that no thread can go on.
#pragma once

#include <optional>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

enum class Ending : std::uint8_t {
  Complete,
  AssumedAway,
  Cut,
  Stale,  // a waiting thread has something newer to see, which it does in another execution
  Hung,   // also after the program's exit, if threads are left in a cycle of locks
};

[[nodiscard]] Ending classifyEnding();

// For Ending::Hung: the deadlock or the livelock.
[[nodiscard]] Fault describeHang();

}  // namespace heddle::runtime
