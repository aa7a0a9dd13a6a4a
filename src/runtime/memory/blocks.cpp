#include "runtime/memory/blocks.hpp"

#include <algorithm>
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime {

namespace {

const CheckState<std::span<const abi::Global>> allGlobals;

const Area* areaOf(Address address) {
  const Thread* owner = isChecked(address) ? ownerOfSlot(slotOf(address)) : nullptr;
  if (owner == nullptr) return nullptr;
  return address - owner->handle() < kHalfArena ? &owner->heap : &owner->locals;
}

}  // namespace

const Block* blockNear(Address address) {
  const Area* area = areaOf(address);
  if (area == nullptr || area->blocks.empty()) return nullptr;
  const Block* after = std::ranges::upper_bound(area->blocks, address, {}, &Block::begin);
  if (after == area->blocks.begin()) return after;
  const Block* before = after - 1;
  const Address end = before->begin + before->size;
  // Overruns are more common than underruns.
  const bool isUnderrun =
      after != area->blocks.end() && address > end && 4 * (after->begin - address) < address - end;
  return isUnderrun ? after : before;
}

void registerGlobals(std::span<const abi::Global> records) {
  *allGlobals = records;
  for (const abi::Global& global : records) {
    forEachGranule(
        addressOf(global.address) + global.size, global.paddedSize - global.size,
        [](Address part, std::uint64_t size) { cellOf(part).live &= ~maskOf(part, size); });
  }
}

std::span<const abi::Global> globals() { return *allGlobals; }

std::optional<Region> regionAt(Address address) {
  if (const Block* block = blockNear(address)) {
    return Region{.storage = block->storage,
                  .begin = block->begin,
                  .size = block->size,
                  .variable = block->variable,
                  .owner = ownerOfSlot(slotOf(address))->id,
                  .dead = isDead(*block)};
  }
  for (const abi::Global& global : *allGlobals) {
    if (address - addressOf(global.address) < global.paddedSize) {
      return Region{.storage = Region::Storage::Global,
                    .begin = addressOf(global.address),
                    .size = global.size,
                    .variable = global.variable};
    }
  }
  return std::nullopt;
}

}  // namespace heddle::runtime
