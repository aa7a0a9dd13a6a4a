#include "runtime/memory/leaks.hpp"

#include <unordered_set>

#include "runtime/core/machine.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/memory/shadow.hpp"

namespace heddle::runtime {
namespace {

class Marker {
 public:
  void addRoot(Address begin, Address end) { pending_.push_back({begin, end}); }

  void markAll() {
    while (!pending_.empty()) {
      const Range range = pending_.back();
      pending_.pop_back();
      for (Address word = roundUp(range.begin, sizeof(Address));
           word + sizeof(Address) <= range.end; word += sizeof(Address)) {
        follow(*pointerTo<Address>(word));
      }
    }
  }

  [[nodiscard]] bool isReached(const Block& block) const { return reached_.contains(block.begin); }

  void follow(Address pointer) {
    const Block* block = blockNear(pointer);
    if (block == nullptr || pointer - block->begin > block->size || isDead(*block)) return;
    if (reached_.insert(block->begin).second) addRoot(block->begin, block->begin + block->size);
  }

 private:
  std::vector<Range> pending_;
  std::unordered_set<Address> reached_;
};

}  // namespace

std::vector<Region> findLeaks(bool firstThreadGoesOn) {
  Marker marker;
  for (const Range& range : machine.writableGlobals) marker.addRoot(range.begin, range.end);
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    for (const Area* area : {&thread->heap, &thread->locals}) {
      for (const Block& block : area->blocks) {
        const bool isImmortal = (cellOf(block.begin).flags & Cell::kImmortal) != 0;
        if (block.storage != Region::Storage::Heap || isImmortal) marker.follow(block.begin);
      }
    }
    const bool goesOn = thread->parent == kNoThread && firstThreadGoesOn;
    if (goesOn || machine.execution->stateOf(thread->id) != Execution::State::Ended) {
      marker.addRoot(addressOf(thread->context), thread->stackTop);
    }
  }
  marker.markAll();

  std::vector<Region> leaks;
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    for (const Block& block : thread->heap.blocks) {
      if (block.storage == Region::Storage::Heap && !isDead(block) && !marker.isReached(block)) {
        leaks.push_back(*regionAt(block.begin));
      }
    }
  }
  return leaks;
}

}  // namespace heddle::runtime
