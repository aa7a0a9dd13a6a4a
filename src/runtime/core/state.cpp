#include "runtime/core/state.hpp"

#include <sys/mman.h>
#include <array>
#include "base/check.hpp"
#include "runtime/core/fatal.hpp"

namespace heddle::runtime {

namespace {

// Filled while the library is loaded, and constant from then on.
struct SlotTable {
  std::vector<SlotDeclaration> slots;
  std::uint32_t bytes = 0;
  std::uint32_t threadSlots = 0;
};

SlotTable& table() {
  static SlotTable slotTable;
  return slotTable;
}

constexpr Range kArenasAndShadow{slotBase(kImageSlots), kCheckedBase + 2 * kCheckedSize + 65536};
constexpr Range kStacks{kStacksBase, kStacksBase + kSlots * kStackSlotSize};  // mapped as they grow
constexpr Range kRunHeap{kRunHeapBase, kRunHeapBase + kRunHeapSize};

}  // namespace

const CheckState<RunHeap> runHeap;

std::uint32_t declareSlot(SlotDeclaration declaration) {
  declaration.offset = table().bytes;
  table().bytes += roundUp(declaration.size, alignof(std::max_align_t));
  HEDDLE_CHECK(table().bytes <= kSlotBytes && machine.threads.empty());
  return table().slots.emplace_back(std::move(declaration)).offset;
}

std::uint32_t declareThreadSlot() {
  HEDDLE_CHECK(table().threadSlots < kThreadSlots);
  return table().threadSlots++;
}

std::span<const SlotDeclaration> declaredSlots() { return table().slots; }

MachineLifetime::MachineLifetime(Settings settings) {
  machine.settings = std::move(settings);
  for (const auto [begin, end] : {kArenasAndShadow, kRunHeap}) mapFixed(begin, end - begin);
  for (const SlotDeclaration& slot : declaredSlots()) slot.construct(machine.slots + slot.offset);
}

MachineLifetime::~MachineLifetime() {
  for (const SlotDeclaration& slot : declaredSlots()) slot.destroy(machine.slots + slot.offset);
  for (const auto [begin, end] : {kArenasAndShadow, kStacks, kRunHeap})
    munmap(pointerTo(begin), end - begin);
  machine = Machine();
  __heddle_state = {};
}

void* RunHeap::allocate(std::uint64_t size) {
  if (used_ + size > kRunHeapSize) machine.observers.runHeapFull();
  void* const block = pointerTo(kRunHeapBase + used_);
  used_ += roundUp(size, alignof(std::max_align_t));
  return block;
}

void* RunHeap::allocate(void*& handle, std::uint64_t size) {
  handle = allocate(size);
  handles_.push(&handle);
  return handle;
}

}  // namespace heddle::runtime
