// Input and output on the three standard streams.
#pragma once

#include <cstdio>
#include "runtime/shims/libc/standard_streams.hpp"

namespace heddle::runtime {

// These set errno when they return false.
[[nodiscard]] bool isWritable(int descriptor);
[[nodiscard]] bool isReadable(int descriptor);

// Any read, which finds the end at once. Returns EOF.
int readFromStream(FILE* stream);

}  // namespace heddle::runtime
