#include "runtime/core/tracing.hpp"

#include <cstring>
#include "runtime/core/state.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kMaxUnwatchedSteps = 100'000;
constexpr std::size_t kMaxSteps = 2'000'000;

const CheckState<RunRecord> current;
const CheckState<std::size_t> startUpSteps;
const CheckState<std::size_t> startUpOutput;
const CheckState<Address> watchedBegin;
const CheckState<Address> watchedEnd;

bool isWatched(Address address, std::uint64_t size) {
  return address < *watchedEnd && *watchedBegin < address + size;
}

bool hasRoomFor(Address address, std::uint64_t size) {
  const std::size_t limit = isWatched(address, size) ? kMaxSteps : kMaxUnwatchedSteps;
  return current->steps.size() - *startUpSteps < limit;
}

void addStep(TraceStep::What what, Address address, std::uint64_t size) {
  current->steps.push_back(
      {.what = what,
       .thread = machine.id,
       .event = machine.concurrent ? machine.execution->currentOf(machine.id) : kInitial,
       .address = address,
       .size = size,
       .stack = walkCallStack()});
}

}  // namespace

RunRecord& trace() { return *current; }

void endStartUpTrace() {
  *startUpSteps = current->steps.size();
  *startUpOutput = current->output.size();
}

void beginTrace(Address watched, std::uint64_t size) {
  current->steps.resize(*startUpSteps);
  current->output.resize(*startUpOutput);
  current->delays.clear();
  *watchedBegin = watched;
  *watchedEnd = watched + size;
}

void finishTrace() {
  current->threads.clear();
  for (const auto& thread : machine.threads) {
    if (machine.exists(*thread))
      current->threads.push_back({thread->id, thread->parent, thread->function});
  }
}

void traceAccess(Address address, std::uint64_t size, bool writes) {
  if (size == 0 || !hasRoomFor(address, size)) return;
  addStep(writes ? TraceStep::What::Write : TraceStep::What::Read, address, size);
}

void traceValue(Address address, std::uint64_t size) {
  if (size > sizeof(std::uint64_t) || current->steps.empty()) return;
  TraceStep& step = current->steps.back();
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

void traceDelay(Delay delay) { current->delays.push_back(std::move(delay)); }

void traceEvent(const Event& event, Address address) {
  addStep(TraceStep::What::Event, address, event.accesses() ? event.action.size : 0);
}

void traceRetraction() {
  if (current->steps.back().what == TraceStep::What::Event) current->steps.pop_back();
}

}  // namespace heddle::runtime
