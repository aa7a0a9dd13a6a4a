// What the runtime knows about Rust's waiting loops. See compile/passes/rust_channels.hpp.
#pragma once

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// Whether the loop that a thread has stopped in stands for a channel's blocking call.
[[nodiscard]] bool isBlockedOnChannel(ThreadId thread);

// The real waits of channels and scopes park, and so may use up a token that the thread's own
// `park` needs later. That matters only to a thread that parks, which the search learns. For such a
// thread the models of those waits call `park` too, to do no more than move the token.

// At the end of a scope that had threads. Returns whether the library is now to call `park`.
[[nodiscard]] bool prepareParkOfScope(bool mayHaveParked);

// At every `park`. Returns whether it was a model's, and is done.
[[nodiscard]] bool moveTokenForLibrary(Address token);

}  // namespace heddle::runtime
