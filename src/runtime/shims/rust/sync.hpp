// Rust's condition variables and timed parks are modelled at the atomic that comes before their
// futex call. These let the futex model finish what that began.
#pragma once

#include <optional>

#include "runtime/os/sync.hpp"

namespace heddle::runtime {

// Both return nothing, or false, for an ordinary futex call.
[[nodiscard]] std::optional<FutexResult> finishRustWait(const void* word, Patience patience);
[[nodiscard]] bool finishRustWake(const void* word);

}  // namespace heddle::runtime
