// Which of a Rust program's panics are failures.
//
// A panic that leaves `main` is one. So is a panic in any other thread, unless the program looks at
// it: at the result of `join` or `catch_unwind`, at a lock that it poisoned, or through a scope
// that passes it on. The exception is a `panic!` that every execution makes equally often, which
// is how tests kill a thread on purpose.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// What the models of threads and locks tell this one. A packet carries a thread's result.
void noteRustUnlock();
void notePacketDropped(Address packet, bool isLastOwner, bool isScoped);
void noteScopedThreadEnded(Address packet);
// These come straight after their event.
void notePoisonSeen();
void noteOnceEntered();
void noteOnceLeft();

// Once no thread can go on. Returns true if it has put a fault or a restart in runOutcome().
[[nodiscard]] bool judgePanics(Ending ending);

// For `abort`, which is how a panic ends that cannot unwind. Returns if none is under way.
void failIfPanicking();

// Of the last panic that this thread raised or was handed. Its text follows `opening`.
[[noreturn]] void failWithLatestPanic(std::string_view opening);

// After a run: all its lines, or nothing if the program has a panic hook of its own.
[[nodiscard]] std::string textOfLatestPanic(ThreadId thread);

}  // namespace heddle::runtime
