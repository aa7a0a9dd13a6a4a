#include "runtime/translation/library_stacks.hpp"

#include <unwind.h>

#include <algorithm>
#include <map>
#include <vector>

#include "runtime/layout.hpp"
#include "runtime/tracing.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kMaxRemembered = 1 << 16;
// Two for each call in the library, and as many as a CallStack has.
constexpr std::size_t kMaxSlots = 160;

// A word of the machine stack that holds a return address.
struct Slot {
  Address address;
  Address value;

  [[nodiscard]] bool isUnchanged() const { return *pointerTo<Address>(address) == value; }
};

// A return address fixes the size of its caller's frame, and so the place of the next one. If all
// are as they were, so is the call stack.
struct Unwound {
  std::vector<Slot> slots;
  CallStack stack;
};

// By the innermost slot.
std::multimap<std::pair<Address, Address>, Unwound> remembered;

std::vector<Slot> slotsAbove(Address frame) {
  std::vector<Slot> slots;
  const auto visit = [](_Unwind_Context* context, void* argument) {
    auto& found = *static_cast<std::vector<Slot>*>(argument);
    const Slot slot{_Unwind_GetCFA(context) - sizeof(Address), _Unwind_GetIP(context)};
    if (slot.isUnchanged()) found.push_back(slot);  // not so in the cache's empty frames
    return found.size() < kMaxSlots ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &slots);
  std::erase_if(slots, [&](const Slot& slot) { return slot.address < frame; });
  return slots;
}

}  // namespace

const CallStack& libraryCallStack(Address frame) {
  const std::pair key(frame, pointerTo<Address>(frame)[1]);
  for (auto [entry, end] = remembered.equal_range(key); entry != end; ++entry) {
    if (std::ranges::all_of(entry->second.slots, &Slot::isUnchanged)) return entry->second.stack;
  }
  if (remembered.size() == kMaxRemembered) remembered.clear();
  return remembered.emplace(key, Unwound{slotsAbove(frame), unwindCallStack()})->second.stack;
}

}  // namespace heddle::runtime
