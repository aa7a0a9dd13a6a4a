#include "runtime/core/scheduler.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/context/detail/fcontext.hpp>

#include "base/check.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/loops/loops.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/reductions/symmetry.hpp"
#include "runtime/shims/libc/lifecycle.hpp"

heddle::abi::State __heddle_state;

namespace heddle::runtime {

Machine machine;

namespace {

// Boost's fiber class owns its stack and unwinds it. Ours are copied, reused and abandoned.
namespace fibers = boost::context::detail;

void* checkerContext = nullptr;
std::uint64_t turns = 0;
std::array<Thread*, kSlots> slotOwners{};

void receive(fibers::transfer_t from) { *static_cast<void**>(from.data) = from.fctx; }

[[noreturn]] void threadEntry(fibers::transfer_t from) {
  receive(from);
  Thread& self = *machine.self;
  exitThread(self.routine(self.argument));
}

// Null stands for the checker.
void switchTo(Thread* next) {
  Thread* const previous = machine.self;
  if (previous != nullptr) {
    previous->mark = currentMark();
    previous->loopHead = std::bit_cast<Mark>(__heddle_state.loopHead);
  }
  machine.self = next;
  void* target = checkerContext;
  if (next != nullptr) {
    next->turn = ++turns;
    machine.id = next->id;
    machine.step = next->mark.steps;
    if (machine.concurrent) {
      machine.clock = machine.graph().happensBefore(machine.execution->currentOf(next->id));
    }
    __heddle_state.mark = std::bit_cast<std::uint64_t>(next->mark);
    __heddle_state.loopHead = std::bit_cast<std::uint64_t>(next->loopHead);
    __heddle_state.localDepth = next->liveLocals.size();
    target = next->context != nullptr
                 ? next->context
                 : fibers::make_fcontext(pointerTo(next->stackTop), kStackSize, threadEntry);
  }
  receive(
      fibers::jump_fcontext(target, previous != nullptr ? &previous->context : &checkerContext));
}

Thread* nextThread() {
  const ThreadId next = machine.execution->nextThread();
  return next == kNoThread ? nullptr : &machine.thread(next);
}

// Addresses follow from the chain of spawns, not from the order in which the search met them.
std::uint32_t slotFor(const Thread* parent) {
  if (parent == nullptr) return kImageSlots;
  constexpr std::uint32_t kArenas = kSlots - kImageSlots;
  const auto ordinal = static_cast<std::uint32_t>(parent->children.size());
  std::uint32_t arena = ((parent->slot - kImageSlots) * 257 + ordinal + 1) % kArenas;
  if (machine.settings.inputs.reusesAtOnce) arena = kArenas - 1 - arena;
  while (slotOwners[kImageSlots + arena] != nullptr) arena = (arena + 1) % kArenas;
  return kImageSlots + arena;
}

Thread& createThread(const Thread* parent) {
  if (machine.threads.size() == kMaxThreads) {
    fail(Verdict::Incomplete, fmt::format("the program starts more than {} threads", kMaxThreads));
  }
  auto thread = std::make_unique_for_overwrite<Thread>();  // leaves the write log untouched
  thread->id = static_cast<ThreadId>(machine.threads.size());
  thread->parent = parent != nullptr ? parent->id : kNoThread;
  thread->slot = slotFor(parent);
  setUpStack(*thread);
  setUpArena(*thread);
  slotOwners[thread->slot] = thread.get();
  return *machine.threads.emplace_back(std::move(thread));
}

// The parent of each thread but the first, in the order of their ids. A process that takes these
// over gives threads the same numbers and arenas, and so schedules and reports them alike.
std::string saveThreads() {
  std::vector<ThreadId> parents;
  for (const auto& thread : machine.threads) {
    if (thread->parent != kNoThread) parents.push_back(thread->parent);
  }
  return toBytes(parents);
}

void addThreads(std::string_view bytes) {
  std::vector<std::pair<Thread*, std::size_t>> known{{&machine.thread(ThreadId{0}), 0}};
  for (const ThreadId id : fromBytes<std::vector<ThreadId>>(bytes)) {
    auto& [parent, children] = known.at(indexOf(id));
    if (children == parent->children.size()) {
      if (machine.threads.size() == kMaxThreads) return;
      parent->children.push_back(&createThread(parent));
    }
    known.emplace_back(parent->children[children++], 0);
  }
}

const Known kThreads(Known::Kind::Note, "threads", saveThreads, addThreads);

}  // namespace

void runStartUp(void* (*routine)(void*), Address function) {
  Thread& first = createThread(nullptr);
  // Where later threads lie lower, the first one's identifier is the greatest.
  const std::uint32_t slot = machine.settings.inputs.reusesAtOnce ? kSlots - 1 : first.slot;
  slotOwners[slot] = &first;
  first.identifier = slotBase(slot);
  first.routine = routine;
  first.function = function;
  switchTo(&first);
}

void runThreads() { switchTo(nextThread()); }

void resumeStartUp() { switchTo(&machine.thread(ThreadId{0})); }

void leaveStartUp() {
  // A loop iteration that began in start-up has made accesses that are not events.
  addToLog(LogEntry::What::Change);
  switchTo(nullptr);
}

void pause() {
  if (Thread* next = nextThread(); next != machine.self) switchTo(next);
}

void leaveRun() {
  switchTo(nullptr);
  HEDDLE_CHECK(!"a thread that left its run was resumed");
}

void stopThread(Stop reason) {
  if (!machine.concurrent) leaveStartUp();
  machine.self->stop = reason;
  machine.execution->stop(machine.id);
  pause();
  HEDDLE_CHECK(!"a stopped thread was resumed");
}

void endThread() {
  perform({.kind = Kind::End});
  pause();
  HEDDLE_CHECK(!"an ended thread was resumed");
}

const Event& perform(const Action& action) {
  if (!machine.concurrent) leaveStartUp();
  if (machine.self->repetition.count != 0) {
    if (const Event* event = tryRepeat(action)) return *event;
  }
  beforeEvent(0, action);
  for (;; pause()) {
    if (const Event* event = machine.execution->perform(machine.id, action)) {
      afterEvent(*event, 0);
      return *event;
    }
  }
}

std::uint32_t choose(std::uint32_t count) {
  if (count <= 1) return 0;
  return static_cast<std::uint32_t>(perform({.operand = count, .kind = Kind::Choice}).value);
}

Thread& nextChild() {
  if (!machine.concurrent) leaveStartUp();
  Thread& self = *machine.self;
  if (self.spawned == self.children.size()) self.children.push_back(&createThread(&self));
  return *self.children[self.spawned];
}

Thread& spawnThread(void* (*routine)(void*), void* argument, bool ignoresArgument) {
  Thread& child = nextChild();
  Thread* const sibling = findSymmetric(routine, argument, ignoresArgument);
  machine.self->spawned++;
  perform({.operand = indexOf(child.id),
           .expected = sibling != nullptr ? indexOf(sibling->id) + 1 : 0,
           .kind = Kind::Spawn});
  static_cast<ThreadState&>(child) = {
      .routine = routine, .argument = argument, .function = reinterpret_cast<Address>(routine)};
  child.identifier = child.handle();
  if (sibling != nullptr) addSymmetric(*sibling, child);
  return child;
}

void joinThread(Thread& thread) { perform({.operand = indexOf(thread.id), .kind = Kind::Join}); }

Thread* ownerOfSlot(std::uint32_t slot) { return slot < kSlots ? slotOwners[slot] : nullptr; }

Thread* threadInSlot(std::uint32_t slot) {
  Thread* thread = ownerOfSlot(slot);
  return thread != nullptr && machine.exists(*thread) ? thread : nullptr;
}

}  // namespace heddle::runtime
