// The system calls that read clocks and sleep.
#pragma once

#include <ctime>

namespace heddle::runtime {

// `clock_gettime`, which is also reached through `syscall`.
int getTime(clockid_t clock, timespec* result);

}  // namespace heddle::runtime
