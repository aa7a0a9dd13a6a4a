#include "runtime/core/call_stacks.hpp"

#include <unwind.h>
#include "runtime/core/library_stacks.hpp"
#include "runtime/core/machine.hpp"

namespace heddle::runtime {

namespace {

constexpr std::size_t kMaxFrames = 64;

// Calls visit(returnAddress) until it returns false. Stops at the first link that is not a frame.
template <typename Visit>
void forEachFrame(Visit visit) {
  const Address top = machine.self->stackTop;
  Address frame = addressOf(__builtin_frame_address(0));
  while (top - frame - 2 * sizeof(Address) < kStackSize && frame % sizeof(Address) == 0) {
    const Address* record = pointerTo<Address>(frame);
    if (isTranslated(record[1])) {
      for (const Address address : libraryCallStack(frame)) {
        if (!visit(address)) break;
      }
      return;
    }
    if (isInImage(record[1]) && !visit(record[1])) return;
    if (record[0] <= frame) return;
    frame = record[0];
  }
}

}  // namespace

CallStack unwindCallStack() {
  CallStack stack;
  const auto visit = [](_Unwind_Context* context, void* argument) {
    CallStack& frames = *static_cast<CallStack*>(argument);
    int isInterrupted = 0;
    const Address address = _Unwind_GetIPInfo(context, &isInterrupted);
    // Readers step back from a return address to find the call.
    if (isInImage(address)) frames.push_back(address + (isInterrupted != 0 ? 1 : 0));
    return frames.size() < kMaxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  };
  _Unwind_Backtrace(visit, &stack);
  return stack;
}

Address innermostCaller() {
  Address caller = 0;
  forEachFrame([&](Address address) {
    caller = address;
    return false;
  });
  return caller;
}

CallStack walkCallStack() {
  CallStack stack;
  forEachFrame([&](Address address) {
    stack.push_back(address);
    return stack.size() < kMaxFrames;
  });
  return stack;
}

std::uint64_t hashOfCallStack() {
  std::uint64_t hash = 0;
  forEachFrame([&](Address address) {
    hash = (hash ^ address) * 0x9e37'79b9'7f4a'7c15;
    hash ^= hash >> 32;
    return true;
  });
  return hash;
}

bool isCurrentCallStack(const CallStack& stack) {
  std::size_t matched = 0;
  forEachFrame([&](Address address) {
    if (stack[matched] != address) return false;
    return ++matched < stack.size();
  });
  return matched == stack.size();
}

}  // namespace heddle::runtime
