#include "runtime/memory/snapshots.hpp"

#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/baseline.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/memory/locations.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kMaxSnapshots = 24;
constexpr std::uint64_t kMaxBytes = 2 << 20;  // of one
// A new snapshot must spare each run this many events, and one more for each so many of its bytes.
constexpr std::uint32_t kMinGain = 2;
constexpr std::uint64_t kBytesPerEvent = 4096;

struct AreaMark {
  Address top;
  std::uint32_t blocks;
};

struct SavedThread {
  ThreadState state;
  AreaMark heap;
  AreaMark locals;
  Stack<std::uint32_t> liveLocals;
  SavedBytes stack;
};

struct Snapshot {
  std::uint32_t events = 0;
  Stack<Execution::Progress> progress;
  std::vector<SavedThread> threads;  // by id; the first `threadCount` are in use
  std::uint32_t threadCount = 0;
  SavedBytes memory;
  std::uint32_t baselinePieces = 0;  // that `memory` has newer copies of
  Shadow::Saved shadow;
  SavedLocations locations;
  RunHeap::Extent runHeap;
  char** environment = nullptr;
  bool exited = false;
};

const CheckState<std::vector<Snapshot>> snapshots{std::vector<Snapshot>(kMaxSnapshots)};
const CheckState<std::size_t> count;
const CheckState<std::uint64_t> expectedBytes;

void saveThread(const Thread& thread, SavedThread& saved, bool isRunning) {
  saved.state = thread;
  saved.heap = {thread.heap.top, thread.heap.blocks.size()};
  saved.locals = {thread.locals.top, thread.locals.blocks.size()};
  saved.liveLocals.assign(thread.liveLocals);
  saved.stack.clear();
  if (isRunning && thread.context != nullptr) {
    saved.stack.add(addressOf(thread.context), thread.stackTop - addressOf(thread.context));
  }
}

void rewind(Area& area, AreaMark mark) {
  if (area.highest > mark.top) {
    const Address from = roundUp(mark.top, kGranule);
    std::memset(&cellOf(from), 0, roundUp(area.highest, kGranule) - from);
  }
  area.top = area.highest = mark.top;
  area.blocks.resize(mark.blocks);
}

// Other threads change only the ThreadState.
void restoreThread(Thread& thread, const SavedThread& saved) {
  if (thread.turn != saved.state.turn) {
    rewind(thread.heap, saved.heap);
    rewind(thread.locals, saved.locals);
    thread.liveLocals.assign(saved.liveLocals);
    saved.stack.restore();
  }
  static_cast<ThreadState&>(thread) = saved.state;
}

void resetThread(Thread& thread) {
  if (thread.turn == 0) return;
  rewind(thread.heap, {thread.heap.begin, 0});
  rewind(thread.locals, {thread.locals.begin, 0});
  thread.liveLocals.clear();
  static_cast<ThreadState&>(thread) = {};
}

// The baseline has the bytes of start-up's blocks, and the shadow's log has their cells.
template <typename Visit>
void forEachRangeOfProgram(Visit visit) {
  for (const SavedBytes::Piece& piece : baseline().pieces()) visit(piece.begin, piece.size);
  const Snapshot& start = snapshots[0];
  for (const auto& thread : machine.threads) {
    const std::uint32_t index = indexOf(thread->id);
    const bool isOld = index < start.threadCount;
    forEachRangeInUse(*thread, isOld ? start.threads[index].heap.blocks : 0,
                      isOld ? start.threads[index].locals.blocks : 0,
                      [&](Address begin, std::uint64_t size) {
                        visit(begin, size);
                        visit(addressOf(&cellOf(begin)), size);
                      });
  }
}

void saveMachine(Snapshot& point) {
  point.threadCount = static_cast<std::uint32_t>(machine.threads.size());
  if (point.threads.size() < point.threadCount) point.threads.resize(point.threadCount);
  for (std::uint32_t index = 0; index < point.threadCount; index++) {
    const Thread& thread = *machine.threads[index];
    const bool isRunning =
        *count == 0 || (machine.exists(thread) &&
                        machine.execution->stateOf(thread.id) == Execution::State::Runnable);
    saveThread(thread, point.threads[index], isRunning);
  }
  shadow->save(point.shadow);
  saveLocations(point.locations);
  point.runHeap = runHeap->extent();
  point.memory.add(RunHeap::begin(), point.runHeap.bytes);
  point.environment = model_environ;
  point.exited = machine.exited;
}

void addSnapshot(std::uint32_t events) {
  Snapshot& point = snapshots[*count];
  point.memory.clear();
  *expectedBytes = shadow->savedSize() + runHeap->extent().bytes;
  for (const auto& thread : machine.threads) {
    if (thread->context != nullptr) *expectedBytes += thread->stackTop - addressOf(thread->context);
  }
  forEachRangeOfProgram([&](Address begin, std::uint64_t size) {
    *expectedBytes += size;
    if (*expectedBytes <= kMaxBytes) point.memory.add(begin, size);
  });
  if (*expectedBytes > kMaxBytes) return;
  point.events = events;
  point.baselinePieces = baseline().pieces().size();
  machine.execution->saveProgress(point.progress);
  saveMachine(point);
  ++*count;
}

void restore(const Snapshot& point) {
  machine.observers.rewinds();
  shadow->restore(point.shadow);
  restoreLocations(point.locations);
  runHeap->rewind(point.runHeap);
  for (std::uint32_t index = 0; index < machine.threads.size(); index++) {
    Thread& thread = *machine.threads[index];
    index < point.threadCount ? restoreThread(thread, point.threads[index]) : resetThread(thread);
  }
  baseline().restore(point.baselinePieces);
  point.memory.restore();
  model_environ = point.environment;
  machine.exited = point.exited;
  machine.canBeSaved = true;
  machine.isArgumentUnused = machine.isResultUnused = false;
  if (point.events != 0) machine.execution->skipTo(point.events, point.progress);
}

// Whether a write log has gone round so far that it may have lost what a snapshot needs of it.
bool hasOverrunLog() {
  std::uint32_t start = snapshots[0].threads[0].state.mark.entries;
  return std::ranges::any_of(machine.threads, [&](const auto& thread) {
    return thread->mark.entries - std::exchange(start, 0) > kLogSize - kMaxJudgedEntries;
  });
}

}  // namespace

void setFirstSnapshot() {
  takeBaseline();
  *count = 0;
  snapshots[0].memory.clear();
  saveMachine(snapshots[0]);
  *count = 1;
}

void returnToFirstSnapshot() {
  *count = 1;
  restore(snapshots[0]);
}

void runFromSnapshot() {
  Execution& execution = *machine.execution;
  const std::uint32_t unchanged = machine.tracing ? 0 : execution.unchanged();
  if (hasOverrunLog()) {
    *count = 1;
    // All that a loop needs of start-up is its last entry, which ended it.
    const std::uint32_t last = snapshots[0].threads[0].state.mark.entries - 1;
    machine.thread(ThreadId{0}).log[last % kLogSize].what = LogEntry::What::Change;
  }
  while (snapshots[*count - 1].events > unchanged) --*count;
  const Snapshot& start = snapshots[*count - 1];
  restore(start);

  // The search backs up a few events at a time, so one right at the change would soon be lost.
  const std::uint32_t gap = unchanged - start.events;
  const std::uint32_t gain = gap - gap / 16;
  if (gain >= kMinGain + *expectedBytes / kBytesPerEvent && *count < kMaxSnapshots) {
    execution.pauseAt(start.events + gain);
    runThreads();
    if (!execution.resume()) return;
    if (machine.canBeSaved) addSnapshot(start.events + gain);
  }
  runThreads();
}

}  // namespace heddle::runtime
