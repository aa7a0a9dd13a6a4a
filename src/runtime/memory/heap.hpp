// The program's heap blocks, locals and globals. Addresses are fresh, but see choices/reuse.hpp.
#pragma once

#include <span>
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {

// From the running thread's arena. Returns null for a size that no machine could provide; one
// that is merely beyond Heddle's limit ends the run as incomplete.
[[nodiscard]] void* allocate(std::uint64_t size, std::uint64_t alignment, Contents contents,
                             Region::Storage storage = Region::Storage::Heap, Origin origin = {});
// These report anything but the start of a live heap block.
void release(void* pointer);
[[nodiscard]] const Block& liveHeapBlock(const void* pointer);
[[nodiscard]] std::uint64_t sizeOfBlock(const void* pointer);
// Ends the life of a block of any storage.
void retire(Address begin, std::uint64_t size);
// The same for one in a heap area, whose address may then be handed out again.
void retireFromHeap(const Block& block);

// Ends the locals that the running thread made since its localDepth was `depth`.
void leaveFrame(std::uint64_t depth);

// Ends the life of `fresh`, which nobody has seen yet, and gives its place in the program to
// `dead`.
const Block& moveToDeadBlock(const Block& fresh, const Block& dead, Contents contents);

}  // namespace heddle::runtime
