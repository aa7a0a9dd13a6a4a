// The program's loads, stores and copies. Each is plain, unless the user has declared its race.
#pragma once

#include "runtime/memory/plain.hpp"

namespace heddle::runtime {

void copyBytes(void* to, const void* from, std::uint64_t size);  // as memmove
void fillBytes(void* to, std::uint8_t byte, std::uint64_t size);

}  // namespace heddle::runtime
