// A readers-writer lock that prefers writers refuses an attempt to read while a writer waits.
//
// A waiting writer makes no event, so nobody could tell. Once some attempt has joined other readers
// of a lock, the search starts again, and that lock's writers count themselves in a hidden word.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// These enclose a writer's wait, whether or not it gets the lock.
void beginWaitAsWriter(Address lock);
void endWaitAsWriter(Address lock);

// Before an attempt to read, which fails if this is true.
[[nodiscard]] bool hasWaitingWriter(Address lock);
// After one that has found other readers.
void noteAttemptAmongReaders(Address lock);

}  // namespace heddle::runtime
