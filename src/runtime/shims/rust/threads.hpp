// The bookkeeping of Rust's threads, kept out of the graph so that it adds no executions.
#pragma once

#include "runtime/core/rust_roles.hpp"
#include "runtime/memory/atomics.hpp"

namespace heddle::runtime {

[[nodiscard]] AtomicResult accessBookkeeping(abi::RustRole role, Address address,
                                             const Action& action);

// For a thread that waits at the end of a scope: whether `other` was spawned into that scope.
[[nodiscard]] bool isInAwaitedScope(ThreadId waiter, ThreadId other);

}  // namespace heddle::runtime
