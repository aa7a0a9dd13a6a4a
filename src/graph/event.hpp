// What a thread asks for (an Action), and what became of it in one execution (an Event).
#pragma once

#include <cstdint>

#include "graph/access.hpp"

namespace heddle {

// The program hands out both kinds of id, as small consecutive numbers. An id must name the same
// thread or location in every execution of one search.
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
  Spawn,   // of the thread `operand`; `expected` is 1 + its symmetric predecessor, or 0
  Join,    // of the thread `operand`
  End,
};

constexpr bool isAccess(Kind kind) { return kind == Kind::Read || kind == Kind::Store; }
constexpr bool isAccessOrFence(Kind kind) { return isAccess(kind) || kind == Kind::Fence; }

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
  // A weak Read may fail its condition spuriously. A weak Choice rarely returns anything but 0.
  bool weak = false;
  // The program's promise that the location behaves as a lock does: each write to it is in the
  // causal prefix of the next, and this action cannot read an older write and go on without
  // writing. The search may then postpone a waiting thread, where it would record a blocked event.
  bool chained = false;
  bool spins = false;    // the guard stands for a spin loop, not for a sleep
  bool blind = false;    // the value that it reads decides nothing in its thread
  std::uint8_t tag = 0;  // for the program's own use; the search ignores it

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
  Stamp source = kInitial;     // of a Read or a Join
  std::uint32_t position = 0;  // of a write in coherence order; the initial write's is 0
  Step releaseFence = 0;       // 1 + the step of the thread's last release fence, or 0
  // For a read: at least this many of the location's reads directly before it, in stamp order, are
  // in its causal prefix. A backward scan skips them all at once.
  std::uint32_t precedingReads = 0;
  ThreadId thread{};
  Order order = Order::Relaxed;  // as it took effect
  bool writes = false;
  bool blocked = false;  // its guard failed, so its thread never gets past it
  bool spurious = false;
  // When added, it took the outcome that a first run takes: the last write, or choice 0.
  bool maximal = true;
  // Up to here, its thread has done what its symmetric predecessor did, and neither has written.
  bool mirrors = false;

  // Marks that the search sets.
  bool pinned = false;     // this write revisited a read, and may never be deleted
  bool revisited = false;  // this read was moved here by the revisit of its source
  bool expanded = false;   // its other outcomes are already accounted for

  [[nodiscard]] bool reads() const { return action.kind == Kind::Read; }
  [[nodiscard]] bool accesses() const { return isAccess(action.kind); }
  [[nodiscard]] bool updates() const { return reads() && writes; }
};

}  // namespace heddle
