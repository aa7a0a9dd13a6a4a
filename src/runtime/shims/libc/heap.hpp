// `malloc` and its relatives, and the steps that other allocators share with them.
#pragma once

#include <string_view>

#include "runtime/memory/heap.hpp"
#include "runtime/shims/libc/allocators.hpp"

namespace heddle::runtime {

// The three acts of every allocator. The first two return null if there is no memory.
[[nodiscard]] void* allocateBlock(std::size_t size, std::size_t alignment, Contents contents,
                                  Origin origin = {});
// The block always moves, so that a stale pointer to it is always caught.
[[nodiscard]] void* moveBlock(void* block, std::size_t size, const Release& release);
void releaseBlock(void* block, const Release& release);

// A terminated copy of the runtime's own text, in a block that the program must free.
[[nodiscard]] char* copyToHeap(std::string_view text);

}  // namespace heddle::runtime
