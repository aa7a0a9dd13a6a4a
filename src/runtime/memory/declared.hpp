// Plain accesses that are explored as relaxed atomics, because the user says that they may race.
// Silencing such a race would not do: the read would return whatever the replay had left there.
#pragma once

#include <cstdint>
#include <string>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

// Promotes the plain sides of a traced race, each by its call stack. The search must then start
// again. Returns false if there was nothing new to promote.
[[nodiscard]] bool declareRace(const Fault& race, const std::string& declaration);
[[nodiscard]] bool hasDeclaredRaces();

// From now on each thread has a copy of these words, and their accesses are no events.
void declareStatistics(Address begin, std::uint64_t size);

// Whether the plain access that the running thread is making there is promoted.
[[nodiscard]] bool isDeclared(const void* address, bool writes);

// As __heddle_load_bytes and __heddle_store_bytes.
std::uint64_t loadAsAtomic(const void* address, void* buffer, std::uint64_t size);
void storeAsAtomic(void* address, const void* buffer, std::uint64_t size);

}  // namespace heddle::runtime
