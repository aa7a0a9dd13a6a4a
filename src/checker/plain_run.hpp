// Runs instrumented code as an ordinary program of one thread: with the real C library, and with
// hooks that check nothing.
#pragma once

#include <string_view>

namespace heddle::runtime {

void preparePlainRun();

// What an import must be bound to, or null to leave it as the loader bound it.
[[nodiscard]] const void* plainFormOf(std::string_view name);

}  // namespace heddle::runtime
