// Whether a thread overflows the stack that it asked for.
//
// A checked thread's frames are larger than native ones, and its variables lie in its arena. So
// neither says how much stack the real program needs. That is estimated from below, as the locals
// that are in scope plus a few words for each call, and only the estimate can overflow. The machine
// stack grows on demand, and each step in its growth is an occasion to make the estimate.
#pragma once

#include "runtime/core/machine.hpp"

namespace heddle::runtime {

void attachStackUse(Observers& observers);

[[gnu::cold]] void checkStackUse(std::uint64_t newLocal);

// Before the running thread makes a local. Most need no estimate: the credit is the room that the
// last one found, and the machine stack's depth bounds what the calls have taken of that since.
inline void chargeStack(std::uint64_t size) {
  Thread& self = *machine.self;
  const std::uint64_t depth = self.stackTop - addressOf(__builtin_frame_address(0));
  if (size > self.stackCredit || self.stackCredit - size < depth) [[unlikely]]
    return checkStackUse(size);
  self.stackCredit -= size;
}

// glibc carves the thread-local variables of each thread but the first out of its stack.
void chargeThreadLocal(std::uint64_t size);

}  // namespace heddle::runtime
