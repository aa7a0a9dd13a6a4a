// A heap block must go back to the allocator that it came from, with the size and alignment that
// it was asked for. Natively all of them end in malloc, which lets most mistakes pass unnoticed.
#pragma once

#include <optional>

#include "runtime/core/thread.hpp"

namespace heddle::runtime {

// What a call that releases a block says about it.
struct Release {
  const char* name;  // of the call, as the programmer wrote it
  Origin origin;
  std::optional<std::uint64_t> size;
};

// Reports anything but the start of a live heap block that fits the description.
void checkRelease(const void* pointer, const Release& release);

}  // namespace heddle::runtime
