#include "runtime/core/library_stacks.hpp"

#include <unwind.h>

#include <algorithm>
#include <map>
#include <vector>

#include "runtime/core/layout.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kMaxRemembered = 1 << 16;
constexpr std::size_t kMaxFrames = 64;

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
const CheckState<std::multimap<std::pair<Address, Address>, Unwound>> remembered;

Unwound unwindFrom(Address frame) {
  std::pair<Address, Unwound> state{frame, {}};
  const auto visit = [](_Unwind_Context* context, void* argument) {
    auto& [from, found] = *static_cast<std::pair<Address, Unwound>*>(argument);
    int isOriginal = 0;
    const Slot slot{_Unwind_GetCFA(context) - sizeof(Address),
                    _Unwind_GetIPInfo(context, &isOriginal)};
    if (slot.address < from) return _URC_NO_REASON;
    if (slot.isUnchanged()) found.slots.push_back(slot);  // not so in the cache's empty frames
    // Readers step back from a return address to find the call.
    if (isInImage(slot.value)) found.stack.push_back(slot.value + (isOriginal != 0 ? 1 : 0));
    return found.stack.size() < kMaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &state);
  return state.second;
}

}  // namespace

const CallStack& libraryCallStack(Address frame) {
  const std::pair key(frame, pointerTo<Address>(frame)[1]);
  for (auto [entry, end] = remembered->equal_range(key); entry != end; ++entry) {
    if (std::ranges::all_of(entry->second.slots, &Slot::isUnchanged)) return entry->second.stack;
  }
  if (remembered->size() == kMaxRemembered) remembered->clear();
  return remembered->emplace(key, unwindFrom(frame))->second.stack;
}

}  // namespace heddle::runtime
