// Saved states of the whole machine, from which a run can start in place of replaying.
//
// A snapshot is the state after a replay of a graph's first events and of nothing else. So it
// serves each later graph that begins with those events. The first is the end of start-up.
#pragma once

#include "runtime/core/machine.hpp"
#include "runtime/core/saved_bytes.hpp"
#include "runtime/memory/heap.hpp"

namespace heddle::runtime {

void setFirstSnapshot();
void returnToFirstSnapshot();
// Makes a whole run of machine.execution. A traced one starts from start-up.
void runFromSnapshot();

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
