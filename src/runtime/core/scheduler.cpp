#include "runtime/core/scheduler.hpp"

#include <fmt/core.h>

#include <array>

#include "base/check.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"

namespace heddle::runtime {

namespace {

const CheckState<std::vector<Thread*>> slotOwners{std::vector<Thread*>(kSlots)};

void addThreads(std::vector<ThreadId>& own, std::vector<ThreadId>&& parents);
// The parent of each thread but the first, in the order of their ids. A process that takes these
// over gives threads the same numbers and arenas, and so schedules and reports them alike.
const Note<std::vector<ThreadId>> parentsOfThreads("threads", addThreads);

[[noreturn]] void runRoutine() {
  Thread& self = *machine.self;
  machine.observers.threadReturned(self.routine(self.argument));
  endThread();
}

void setUpArena(Thread& thread) {
  const auto setUp = [&](Area& area, Address base, std::uint64_t colour) {
    area.begin = area.top = area.highest = base + 4096 + colourOf(thread.slot + colour);
  };
  setUp(thread.heap, thread.handle(), 3);
  setUp(thread.locals, thread.handle() + kHalfArena, 6);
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
  thread->entry = runRoutine;
  if (parent != nullptr) parentsOfThreads->push_back(parent->id);
  setUpStack(*thread);
  setUpArena(*thread);
  slotOwners[thread->slot] = thread.get();
  return *machine.threads.emplace_back(std::move(thread));
}

void addThreads(std::vector<ThreadId>& /*own*/, std::vector<ThreadId>&& parents) {
  if (parents.empty()) return;
  std::vector<std::pair<Thread*, std::size_t>> known{{&machine.thread(ThreadId{0}), 0}};
  for (const ThreadId id : parents) {
    auto& [parent, children] = known.at(indexOf(id));
    if (children == parent->children.size()) {
      if (machine.threads.size() == kMaxThreads) return;
      parent->children.push_back(&createThread(parent));
    }
    known.emplace_back(parent->children[children++], 0);
  }
}

void addSymmetric(Thread& sibling, Thread& child) {
  if (sibling.firstSymmetric == kNoThread) sibling.firstSymmetric = sibling.id;
  child.firstSymmetric = sibling.firstSymmetric;
  machine.thread(sibling.firstSymmetric).symmetricCount++;
}

}  // namespace

void runStartUp(void* (*routine)(void*), void* argument, Address function) {
  Thread& first = createThread(nullptr);
  // Where later threads lie lower, the first one's identifier is the greatest.
  const std::uint32_t slot = machine.settings.inputs.reusesAtOnce ? kSlots - 1 : first.slot;
  slotOwners[slot] = &first;
  first.identifier = slotBase(slot);
  first.routine = routine;
  first.argument = argument;
  first.function = function;
  machine.observers.runBegins();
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
  Thread* const sibling = machine.observers.findsSymmetric(routine, argument, ignoresArgument);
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

// Nothing after a read that passed over a newer write is ever revisited or deleted. So the thread
// stays stopped in this whole subtree, and whatever the others do there they also do where it
// reads the newer write. That holds unless it has touched memory since.
void pruneIfStuck() {
  if (!machine.concurrent || machine.step == 0 || machine.self->touchedMemory) return;
  if (machine.settings.robustness) return;  // the others may yet close a cycle through that read
  const Event& last = machine.graph().at(machine.id, machine.step - 1);
  if (last.reads() && !last.maximal && !last.writes) machine.execution->abandon();
}

void stopSpinning(Step idleFrom, Step judgeFrom) {
  Thread& self = *machine.self;
  self.idleFrom = idleFrom;
  self.judgeFrom = judgeFrom;
  if (judgeFrom < machine.step) {
    pruneIfStuck();
  } else if (machine.tracing) {
    traceAttempt(0, 0);
  }
  stopThread(Stop::Spinning);
}

}  // namespace heddle::runtime
