// Finds the heap block, the local or the global at an address.
#pragma once

#include <span>
#include "runtime/core/saved_bytes.hpp"
#include "runtime/memory/shadow.hpp"

namespace heddle::runtime {

void registerGlobals(std::span<const abi::Global> globals);

[[nodiscard]] std::span<const abi::Global> globals();

[[nodiscard]] inline bool isDead(const Block& block) {
  return (cellOf(block.begin).flags & Cell::kFreed) != 0;
}

// The block that holds `address`, or the nearest one if that is in a red zone.
[[nodiscard]] const Block* blockNear(Address address);

// The region that holds `address`, or else whose red zone does, as things stand in the latest run.
[[nodiscard]] std::optional<Region> regionAt(Address address);

// Calls visit(begin, size) for the thread's blocks, from these indices on, whose bytes can still
// matter. A local that is out of scope may come back into it.
template <typename Visit>
void forEachRangeInUse(const Thread& thread, std::uint32_t firstOfHeap, std::uint32_t firstLocal,
                       Visit visit) {
  RangeJoiner ranges(visit);
  for (std::uint32_t index = firstOfHeap; index < thread.heap.blocks.size(); index++) {
    const Block& block = thread.heap.blocks[index];
    if (!isDead(block)) ranges.add(block.begin, block.size);
  }
  for (const std::uint32_t index : thread.liveLocals) {
    const Block& block = thread.locals.blocks[index];
    if (index >= firstLocal) ranges.add(block.begin, block.size);
  }
}

}  // namespace heddle::runtime
