// The `membarrier` system call.
#pragma once

namespace heddle::runtime {

int memoryBarrier(int command, unsigned flags);

}  // namespace heddle::runtime
