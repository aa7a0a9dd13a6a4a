// The three standard streams, which are the only ones that a program can have.
#pragma once

#include <cstdio>

namespace heddle::runtime {

// Ends the run for anything but a standard stream.
[[nodiscard]] int descriptorOf(const FILE* stream);

// These set errno when they return false.
[[nodiscard]] bool isWritable(int descriptor);
[[nodiscard]] bool isReadable(int descriptor);

// Any read, which finds the end at once. Returns EOF.
int readFromStream(FILE* stream);

}  // namespace heddle::runtime
