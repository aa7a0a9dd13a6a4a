// The machine that a program sees. It is the same everywhere, so that results are too.
#pragma once

#include <sys/types.h>

#include <cstddef>

namespace heddle::runtime {

constexpr std::size_t kPageSize = 4096;

// The system calls that both have a function of their own and are reached through `syscall`.

ssize_t getRandomBytes(void* buffer, std::size_t size);
ssize_t writeToDescriptor(int descriptor, const void* data, std::size_t size);

// The running thread gets other numbers from each generator than it would have.
void skipRandomNumbers(unsigned count);

}  // namespace heddle::runtime
