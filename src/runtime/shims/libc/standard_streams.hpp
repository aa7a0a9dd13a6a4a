// Tells which of the three standard streams a FILE is. A program can have no others.
#pragma once

#include <cstdio>

namespace heddle::runtime {

// Ends the run for anything but a standard stream.
[[nodiscard]] int descriptorOf(const FILE* stream);

// The program has given the stream a buffer, which each later use of the stream reads.
void setBuffer(const FILE* stream, const char* buffer);

}  // namespace heddle::runtime
