// What a thread asks for (an Action), and what became of it in one execution (an Event).
#pragma once

#include <cstdint>

#include "graph/access.hpp"

namespace heddle {

// Both are dense numbers that the program hands out. Each must name the same thing in every
// execution of one search.
enum class ThreadId : std::uint16_t {};
enum class LocationId : std::uint32_t {};

// An event's place in the order in which its graph was built. Only valid within that graph.
enum class Stamp : std::uint32_t {};

// A position within one thread.
using Step = std::uint32_t;

constexpr ThreadId kNoThread{0xffff};
constexpr LocationId kNoLocation{0xffff'ffff};
// Stands for a location's initial write, and for "no event".
constexpr Stamp kInitial{0xffff'ffff};

constexpr std::uint32_t indexOf(ThreadId id) { return static_cast<std::uint32_t>(id); }
constexpr std::uint32_t indexOf(LocationId id) { return static_cast<std::uint32_t>(id); }
constexpr std::uint32_t indexOf(Stamp stamp) { return static_cast<std::uint32_t>(stamp); }

enum class Kind : std::uint8_t {
  Read,  // a load, or any read-modify-write
  Store,
  Fence,
  Choice,  // returns each number below `operand`
  Spawn,   // of the thread `operand`; `expected` is 1 + its symmetric thread, or 0
  Join,    // of the thread `operand`
  End,
};

// Every lock, wait and atomic operation is a Read with three optional parts:
//
//   wait until holds(guard, value, awaited);
//   if (holds(condition, value, expected)) write applyUpdate(update, value, operand);
struct Action {
  Value operand = 0;
  Value expected = 0;
  std::uint64_t awaited = 0;
  std::uint64_t site = 0;  // the program's name for the source position
  LocationId location = kNoLocation;
  Kind kind = Kind::Read;
  Order order = Order::Relaxed;
  Order failure = Order::Relaxed;  // the order when the condition fails
  Update update = Update::None;
  Test condition = Test::Always;
  Test guard = Test::Always;
  std::uint8_t size = 4;
  bool weak = false;  // the condition may fail spuriously; or, of a Choice, all but 0 are rare
  // A promise that each write to the location is after the previous one in program order plus
  // reads-from, and that this action can read nothing but the last of them without writing.
  // Locks are like that. The search can then put off a waiter in place of recording it as blocked.
  bool chained = false;
  bool spins = false;    // the guard stands for a loop, not for a sleep
  std::uint8_t tag = 0;  // the program's own

  bool operator==(const Action&) const = default;

  [[nodiscard]] bool admits(Value value) const { return holds(guard, value, awaited); }
  [[nodiscard]] bool writesOver(Value value) const {
    return update != Update::None && admits(value) && holds(condition, value, expected);
  }
  [[nodiscard]] ThreadId otherThread() const { return static_cast<ThreadId>(operand); }
};

// How an action turns out.
struct Outcome {
  Stamp source = kInitial;  // what a Read reads, a Store follows in coherence or a Join awaits
  std::uint32_t choice = 0;
  bool spurious = false;
};

struct Event {
  Action action;
  Value value = 0;  // written or chosen
  Step step = 0;
  Stamp source = kInitial;          // of a Read or a Join
  std::uint32_t position = 0;       // of a write in coherence order; the initial write's is 0
  Step releaseFence = 0;            // 1 + the step of the thread's last release fence, or 0
  std::uint32_t readsInPrefix = 0;  // of a read: so many of the location's reads just before it
  ThreadId thread{};
  Order order = Order::Relaxed;  // as it took effect
  bool writes = false;
  bool blocked = false;  // its guard failed, so its thread never gets past it
  bool spurious = false;
  bool maximal = true;  // when added, it took the outcome that a first run takes
  bool mirrors =
      false;  // so far its thread has only read, and from the same writes as its symmetric thread

  // The search's notes.
  bool pinned = false;     // this write revisited a read, and may never be deleted
  bool revisited = false;  // this read was moved here by the revisit of its source
  bool expanded = false;   // its other outcomes are already accounted for

  [[nodiscard]] bool reads() const { return action.kind == Kind::Read; }
  [[nodiscard]] bool accesses() const { return action.kind <= Kind::Store; }
  [[nodiscard]] bool updates() const { return reads() && writes; }
};

}  // namespace heddle
