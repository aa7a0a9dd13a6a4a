#include "runtime/core/shared_state.hpp"

namespace heddle::runtime {

namespace {

struct Saved {
  std::string name;
  std::string bytes;
};

// A checkpoint of another release may lack some names and have others.
void loadIf(const std::string& bytes, const std::function<bool(const SlotDeclaration&)>& isWanted) {
  if (bytes.empty()) return;
  const std::span<const SlotDeclaration> slots = declaredSlots();
  for (const Saved& saved : fromBytes<std::vector<Saved>>(bytes)) {
    const auto slot = std::ranges::find(slots, saved.name, &SlotDeclaration::name);
    if (slot != slots.end() && slot->sharing != Sharing::None && isWanted(*slot))
      slot->load(machine.slots + slot->offset, saved.bytes);
  }
}

}  // namespace

std::string saveShared(std::initializer_list<Sharing> kinds) {
  std::vector<Saved> all;
  for (const SlotDeclaration& slot : declaredSlots()) {
    if (std::ranges::count(kinds, slot.sharing) != 0)
      all.push_back({std::string(slot.name), slot.save(machine.slots + slot.offset)});
  }
  return toBytes(all);
}

void loadShared(const std::string& bytes, Sharing kind) {
  loadIf(bytes, [&](const SlotDeclaration& slot) { return slot.sharing == kind; });
}

void loadShared(const std::string& bytes, std::string_view name) {
  loadIf(bytes, [&](const SlotDeclaration& slot) { return slot.name == name; });
}

}  // namespace heddle::runtime
