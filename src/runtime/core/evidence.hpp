// What the runtime saw, in addresses and numbers. `diagnostics/` puts it into words.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graph/event.hpp"
#include "report/verdict.hpp"
#include "runtime/core/abi.hpp"

namespace heddle::analyses {
struct Violation;
}

namespace heddle::runtime {

using Address = std::uintptr_t;

// Return addresses within the checked executable, innermost first.
using CallStack = std::vector<Address>;

// What an event stands for. It is kept in Action::tag.
enum class Operation : std::uint8_t {
  Atomic,    // the program's own; also every event that is not an access
  Declared,  // a plain or volatile access that is explored as a relaxed atomic
  Lock,      // a try or a timed form has a condition in place of a guard, and may fail
  Unlock,
  ReadLock,
  ReadUnlock,
  SemaphoreWait,
  SemaphorePost,
  ConditionWait,   // joins the waiters
  ConditionLeave,  // looks for itself among them after a timeout
  ConditionSignal,
  ConditionBroadcast,
  BarrierArrive,
  OnceEnter,  // writes if this thread is to run the initialiser
  OnceFinish,
  FutexWait,
  FutexWake,
  Park,
  Unpark,
  ScopeEnd,  // waits for one scoped thread
  Sleep,     // until another thread's Wake. Its address is the object that the thread waits on
  Wake,
  SpuriousWakeUp,  // these two are choices; see choices/
  SpuriousFailure,
  SkipRounds,    // a choice; see loops/counters.hpp
  TimeDecision,  // a choice; see time/decisions.hpp
  Internal,      // not worth showing
};

// Whether the program made the access itself, as opposed to a model of a lock or a queue.
constexpr bool isProgramAccess(Operation operation) {
  return operation == Operation::Atomic || operation == Operation::Declared;
}

// What it means that no thread can go on.
enum class Ending : std::uint8_t {
  Complete,
  AssumedAway,
  Cut,
  Stale,  // a waiting thread has something newer to see, which it does in another execution
  Hung,   // also after the program's exit, if threads are left in a cycle of locks
};

// One line of an execution, in the order in which it ran.
struct TraceStep {
  // The last two enclose a call that a generated client makes. Their `size` is its number.
  enum class What : std::uint8_t { Event, Read, Write, Allocate, Free, Call, Return };
  What what = What::Event;
  ThreadId thread{};
  Stamp event = kInitial;  // this event; for the others, the thread's latest or its spawn
  Address address = 0;
  std::uint64_t size = 0;
  std::optional<std::uint64_t> value;  // of a plain access of up to 8 bytes
  CallStack stack;
};

// A variable or a heap block.
struct Region {
  enum class Storage : std::uint8_t { Global, Local, ThreadLocal, Heap };
  Storage storage = Storage::Heap;
  Address begin = 0;
  std::uint64_t size = 0;
  const abi::Variable* variable = nullptr;
  ThreadId owner{};  // who allocated it
  bool dead = false;
};

// An access, or another point in a thread's run.
struct Point {
  ThreadId thread{};
  CallStack stack;
  Stamp after = kInitial;  // the thread's latest event, or its spawn
  Address address = 0;
  std::uint64_t size = 0;
  bool writes = false;
  bool atomic = false;
  bool frees = false;                    // a free, or the end of a local's life
  std::optional<std::size_t> traceStep;  // absent if it never took place
};

struct Waiter {
  enum class For : std::uint8_t { Thread, Object, Loop };
  For what = For::Object;
  Point point;  // its address is the object, or what the loop last read
  Operation operation = Operation::Atomic;
  ThreadId other = kNoThread;  // the joined thread, or a lock's holder
};

// The end of the search: a bug, something unsupported, or a limit.
// Whether a fault is nothing but a Rust panic that left the main thread. A panic has no text if the
// program has a panic hook of its own.
enum class UncaughtPanic : std::uint8_t { None, WithText, WithoutText };

struct Fault {
  Verdict verdict = Verdict::Crash;
  // A sentence without its place, where the runtime has the words: an assertion's text, a signal,
  // an unsupported call, a limit. Empty for races, memory errors and hangs.
  std::string message;
  Point point;
  std::optional<Point> other;   // the earlier access of a race, or the free before a use
  std::vector<Waiter> waiters;  // of a deadlock or a livelock
  std::vector<Region> leaks;
  std::shared_ptr<const analyses::Violation> violation;  // of robustness
  UncaughtPanic panic = UncaughtPanic::None;
};

struct ThreadSummary {
  ThreadId id{};
  ThreadId parent = kNoThread;
  Address function = 0;  // its start routine, or main
};

// The generated client that an execution belongs to, in words.
struct ClientTrace {
  struct Call {
    ThreadId thread{};
    std::string text;
    std::string result;
  };
  struct Order {
    std::uint32_t returned;
    std::uint32_t begun;
  };

  std::vector<Call> calls;
  std::string before;
  std::string after;
  std::vector<Order> orders;  // of calls, which the trace must keep
  std::vector<std::string> why;
  std::string help;
};

// Time that passes at one point of a thread.
struct Delay {
  Point point;
  std::int64_t nanoseconds = 0;
  bool isStall = false;  // before a reading of a clock; else it is a sleep or a timeout
};

struct RunRecord {
  std::vector<TraceStep> steps;  // allocations and frees include those before the first event
  std::vector<ThreadSummary> threads;
  std::string output;         // all that the program printed
  std::vector<Delay> delays;  // in the order in which they ran
  std::optional<ClientTrace> client;
};

// A report::Assumption before its stack is turned into a position. One that is about the whole
// program has no stack.
struct Assumption {
  std::string id;
  std::string text;
  CallStack stack;
};

}  // namespace heddle::runtime
