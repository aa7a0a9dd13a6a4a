#include "runtime/core/tracing.hpp"

#include <unwind.h>

#include <cstring>

#include "runtime/memory/shadow.hpp"
#include "runtime/shims/translation/library_code.hpp"
#include "runtime/shims/translation/library_stacks.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kMaxFrames = 64;
constexpr std::size_t kMaxUnwatchedSteps = 100'000;
constexpr std::size_t kMaxSteps = 2'000'000;

RunRecord current;
std::size_t startUpSteps = 0;
std::size_t startUpOutput = 0;
Address watchedBegin = 0;
Address watchedEnd = 0;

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

bool isWatched(Address address, std::uint64_t size) {
  return address < watchedEnd && watchedBegin < address + size;
}

bool hasRoomFor(Address address, std::uint64_t size) {
  const std::size_t limit = isWatched(address, size) ? kMaxSteps : kMaxUnwatchedSteps;
  return current.steps.size() - startUpSteps < limit;
}

void addStep(TraceStep::What what, Address address, std::uint64_t size) {
  current.steps.push_back(
      {.what = what,
       .thread = machine.id,
       .event = machine.concurrent ? machine.execution->currentOf(machine.id) : kInitial,
       .address = address,
       .size = size,
       .stack = walkCallStack()});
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

RunRecord& trace() { return current; }

void endStartUpTrace() {
  startUpSteps = current.steps.size();
  startUpOutput = current.output.size();
}

void beginTrace(Address watched, std::uint64_t size) {
  current.steps.resize(startUpSteps);
  current.output.resize(startUpOutput);
  current.delays.clear();
  watchedBegin = watched;
  watchedEnd = watched + size;
}

void finishTrace() {
  current.threads.clear();
  for (const auto& thread : machine.threads) {
    if (machine.exists(*thread))
      current.threads.push_back({thread->id, thread->parent, thread->function});
  }
}

void traceAccess(Address address, std::uint64_t size, bool writes) {
  if (size == 0 || (cellOf(address).flags & Cell::kConstant) != 0 || !hasRoomFor(address, size))
    return;
  addStep(writes ? TraceStep::What::Write : TraceStep::What::Read, address, size);
}

void traceValue(Address address, std::uint64_t size) {
  if (size > sizeof(std::uint64_t) || current.steps.empty()) return;
  TraceStep& step = current.steps.back();
  if (step.address != address || step.size != size || step.value) return;
  std::uint64_t value = 0;
  std::memcpy(&value, pointerTo(address), size);
  step.value = value;
}

void traceBlock(TraceStep::What what, Address begin, std::uint64_t size) {
  if (hasRoomFor(begin, size)) addStep(what, begin, size);
}

void traceEndOfLocal(Address begin, std::uint64_t size) {
  if (isWatched(begin, size)) traceBlock(TraceStep::What::Free, begin, size);
}

void traceAttempt(Address address, std::uint64_t size) {
  machine.self->waitingAt = {.thread = machine.id,
                             .stack = walkCallStack(),
                             .after = machine.execution->currentOf(machine.id),
                             .address = address,
                             .size = size,
                             .atomic = true};
}

void traceDelay() {
  std::erase_if(current.delays, [](const Point& delay) { return delay.thread == machine.id; });
  current.delays.push_back({.thread = machine.id, .stack = walkCallStack()});
}

void traceEvent(const Event& event, Address address) {
  addStep(TraceStep::What::Event, address, event.accesses() ? event.action.size : 0);
}

void traceRetraction() {
  if (current.steps.back().what == TraceStep::What::Event) current.steps.pop_back();
}

}  // namespace heddle::runtime
