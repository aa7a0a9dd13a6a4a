#include "runtime/shims/libc/lifecycle.hpp"

#include <unistd.h>

#include <cstring>
#include <numeric>
#include <ranges>

#include "runtime/core/faults.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/shims/libc/thread_storage.hpp"
#include "runtime/shims/pthreads/pthread.hpp"

namespace heddle::runtime {
namespace {

struct Handler {
  void (*function)(void*);
  void* argument;
  Step steps = 0;  // of the thread that registered it
  // Grows along happens-before, and does not depend on the schedule.
  std::uint64_t rank = 0;
  bool endsVariable = false;
};

const PerThread<RunList<Handler>> programHandlers;
const PerThread<RunList<Handler>> threadHandlers;

const RunState<bool> isExiting;

void runLast(RunList<Handler>& handlers) {
  const Handler handler = handlers.back();
  handlers.pop();
  handler.function(handler.argument);
  if (handler.endsVariable) endThreadLocal(handler.argument);
}

// A thread announces its handlers on a hidden word, for an exit that has not joined it.
Address announcementsOf(const Thread& thread) { return thread.handle() | kSecondWord; }

void lookForHandlers(const Thread& thread) {
  const Graph& graph = machine.graph();
  const Step seen = machine.clock[indexOf(thread.id)];
  if (&thread != machine.self &&
      (seen == 0 || graph.at(thread.id, seen - 1).action.kind != Kind::End)) {
    accessHidden(announcementsOf(thread), loadOf(4, Order::Acquire, Operation::Internal));
  }
  // By index, since the list may grow while this thread is paused.
  for (std::uint32_t index = 0; index < thread.spawned; index++) {
    const Thread& child = *thread.children[index];
    if (!machine.exists(child) || !views::holds(machine.clock, graph[graph.before(child.id, 0)]))
      return;
    lookForHandlers(child);
  }
}

// The latest of those whose registration happens before this exit, until none is left.
void runProgramHandlers() {
  for (;;) {
    RunList<Handler>* latestList = nullptr;
    std::size_t latest = 0;
    for (const auto& thread : machine.threads) {
      if (!programHandlers.isUsedBy(thread->id) || !machine.exists(*thread)) continue;
      RunList<Handler>& handlers = programHandlers.of(thread->id);
      std::size_t count = handlers.size();
      while (count > 0 && !machine.isOrdered(thread->id, handlers[count - 1].steps)) count--;
      if (count > 0 &&
          (latestList == nullptr || handlers[count - 1].rank > (*latestList)[latest].rank)) {
        latestList = &handlers;
        latest = count - 1;
      }
    }
    if (latestList == nullptr) return;
    latestList->resize(latest + 1);
    runLast(*latestList);
  }
}

void runThreadHandlers() {
  while (threadHandlers.isUsedBy(machine.id) && !threadHandlers->empty()) runLast(*threadHandlers);
}

// Without handlers, a second `exit` has nothing to disturb. With them, it may end the process while
// the first is still running one.
void checkFirstExit() {
  const auto hasHandlers = [](const auto& thread) {
    return machine.exists(*thread) && programHandlers.isUsedBy(thread->id);
  };
  if (std::exchange(*isExiting, true) && std::ranges::any_of(machine.threads, hasHandlers) &&
      !isAllowed(Allowance::ThreadMisuse)) {
    fail(Verdict::Assertion,
         "`exit` is called twice, or `main` returns as well, in a program with exit handlers "
         "(undefined; use `_Exit`, or --allow thread-misuse)");
  }
}

void finishProgram(int status, bool runHandlers) {
  if (runHandlers) {
    checkFirstExit();
    runThreadHandlers();
    if (machine.concurrent) lookForHandlers(machine.thread(ThreadId{0}));
    runProgramHandlers();
    for (const auto finaliser : std::views::reverse(image().finalisers)) finaliser();
  }
  if (status != 0) machine.observers.programFails(status);
  machine.exited = true;
}

void awaitWithDescendants(Thread& thread) {
  joinThread(thread);
  for (std::uint32_t index = 0; index < thread.spawned; index++) {
    if (thread.children[index] != machine.self) awaitWithDescendants(*thread.children[index]);
  }
}

// In glibc, whichever thread ends last calls `exit`. To find out which would put all their ends in
// order, so a further thread waits for them all.
void* exitAfterLastThread(void* /*unused*/) {
  awaitWithDescendants(machine.thread(ThreadId{0}));
  finishProgram(0, true);
  endThread();
}

}  // namespace

void runProgram(MainFunction main, int argc, char** argv) {
  model_environ = environ;
  // Parsers take their own arguments out of the list, so it must lie in memory that is reset.
  if (argc > 1) {
    const std::size_t size = (argc + 1) * sizeof *argv;
    void* copy = allocate(size, alignof(char*), Contents::Zero, Region::Storage::Global);
    argv = static_cast<char**>(std::memcpy(copy, static_cast<const void*>(argv), size));
  }
  for (const auto& initialisers : {image().earlyInitialisers, image().initialisers}) {
    for (const Initialiser initialiser : initialisers) initialiser(argc, argv, environ);
  }
  finishProgram(main(argc, argv, environ), true);
  endThread();
}

void atProgramExit(void (*handler)(void*), void* argument) {
  const std::uint64_t rank =
      machine.concurrent ? std::accumulate(machine.clock, machine.clock + machine.graph().width(),
                                           std::uint64_t{0})
                         : 0;
  programHandlers->push({handler, argument, machine.step, rank});
  addToLog(LogEntry::What::Change);
  if (!machine.concurrent) return;
  accessHidden(announcementsOf(*machine.self), storeOf(4, 1, Order::Release, Operation::Internal));
}

void atThreadExit(void (*handler)(void*), void* argument, bool endsVariable) {
  threadHandlers->push({.function = handler, .argument = argument, .endsVariable = endsVariable});
  addToLog(LogEntry::What::Change);
}

void exitProgram(int status, bool runHandlers) {
  finishProgram(status, runHandlers);
  stopThread(Stop::Exit);
}

bool awaitsLastThread(const Thread& thread) {
  return thread.routine == exitAfterLastThread &&
         machine.execution->stateOf(thread.id) == Execution::State::Joining;
}

void exitThread(void* result) {
  leaveFrame(0);
  runThreadHandlers();
  destroyThreadStorage();
  finishPosixThread();
  Thread& self = *machine.self;
  self.result = result;
  if (self.parent == kNoThread) {
    if (self.spawned == 0) {
      finishProgram(0, true);
    } else {
      spawnThread(exitAfterLastThread, nullptr).function = self.function;
    }
  }
  endThread();
}

void attachLifecycle(Observers& observers) { observers.threadReturned.attach(exitThread); }

}  // namespace heddle::runtime
