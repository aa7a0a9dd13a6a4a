// Keeps a std::vector's spare capacity out of bounds, also for iterators and pointers.
#include "runtime/core/faults.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/memory/races.hpp"

namespace heddle::runtime {
namespace {

void open(Address begin, std::uint64_t size) {
  forEachGranule(begin, size, [](Address part, std::uint64_t partSize) {
    Cell& cell = cellOf(part);
    shadow->touch(cell);
    cell.live |= maskOf(part, partSize);
  });
}

// It races with any access that nothing orders before it, since that one could come too late.
void close(Address begin, std::uint64_t size) {
  const Access access{.address = begin, .size = size, .writes = true};
  forEachGranule(begin, size, [&](Address part, std::uint64_t partSize) {
    Cell& cell = cellOf(part);
    const std::uint8_t mask = maskOf(part, partSize);
    shadow->touch(cell);
    supersede(access, part, cell, mask);
    cell.live &= ~mask;
  });
}

}  // namespace

// The end of the elements moves, within the storage from `begin` to `end`.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void __heddle_resize_vector(Address begin, Address end,
                                                                      Address from, Address to) {
  if (from == to || std::min(from, to) < begin || std::max(from, to) > end) return;
  // Storage that is gone, or that the program's own allocator carved out, stays as it is.
  const Block* block = blockNear(begin);
  if (block == nullptr || block->begin != begin || block->size != end - begin || isDead(*block))
    return;
  if (from < to) {
    open(from, to - from);
  } else if (!isAllowed(Allowance::ArrayIndex)) {
    close(to, from - to);
  }
}

}  // namespace heddle::runtime
