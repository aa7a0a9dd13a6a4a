// Thread-local variables and thread-specific keys.
#pragma once

#include <cstdint>
#include <optional>

#include "graph/event.hpp"

namespace heddle::runtime {

// The running thread's copy of the variable that `identity` stands for. A null `initial` is zero.
[[nodiscard]] void* threadLocal(const void* identity, std::uint64_t size, std::uint64_t alignment,
                                const void* initial);

// Ends the life of the running thread's variable at this address, if it has one there.
void endThreadLocal(const void* address);

[[nodiscard]] bool hasThreadLocals(ThreadId thread);

using Key = std::uint32_t;

// Fails if the thread has created as many as a process may have.
[[nodiscard]] std::optional<Key> createKey(void (*destructor)(void*));
// A key that does not exist is a misuse. If the user allows that, these return false or null.
bool deleteKey(Key number);
bool setKeyValue(Key number, const void* value);
[[nodiscard]] void* keyValue(Key number);

// Runs the keys' destructors in every order, then ends the life of the running thread's variables.
void destroyThreadStorage();

}  // namespace heddle::runtime
