// Ends the life of an object of std::make_shared, whose block a weak_ptr may keep for longer.
#include "runtime/memory/heap.hpp"

namespace heddle::runtime {

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] void __heddle_end_shared_object(Address controlBlock) {
  constexpr std::uint64_t kHeader = 16;  // a virtual table and two counts
  // The program's own operator new may have carved it out of something larger.
  const Block* block = blockNear(controlBlock);
  if (block != nullptr && block->begin == controlBlock && block->size > kHeader &&
      block->origin.allocator == Allocator::New && !isDead(*block)) {
    retire(controlBlock + kHeader, block->size - kHeader);
  }
}

}  // namespace heddle::runtime
