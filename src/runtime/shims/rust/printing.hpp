// Whether Rust's printing macros need to take their stream's lock.
//
// A print that only formats cannot block for ever, and leaving its lock out merely orders less. So
// prints start without it, and add no executions. The lock matters once some thread *holds* it: by
// `lock()`, by `write!` on the stream, or by a print whose formatting synchronises. If a hold and
// another thread's print are not ordered by happens-before, the search starts again, and all
// prints on that stream take the lock.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// Just before a thread takes, or gives up, the Rust mutex at `word`.
void noteMutexWanted(Address word);
void noteMutexReleased(Address word);

}  // namespace heddle::runtime
