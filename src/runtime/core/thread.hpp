// One thread of the checked program.
#pragma once

#include <bit>
#include <vector>

#include "base/stack.hpp"
#include "runtime/core/layout.hpp"
#include "runtime/core/write_log.hpp"

namespace heddle::runtime {

enum class Allocator : std::uint8_t { Malloc, New, NewArray, Mapping, Rust };

// How a heap block was asked for, as far as its release must match.
struct Origin {
  Allocator allocator = Allocator::Malloc;
  std::uint8_t alignmentWidth = 0;  // in bits; 0 if the release is not told the alignment

  static Origin of(Allocator allocator, std::uint64_t alignment = 0) {
    return {allocator, static_cast<std::uint8_t>(std::bit_width(alignment))};
  }
  [[nodiscard]] std::uint64_t alignment() const {
    return alignmentWidth == 0 ? 0 : std::uint64_t{1} << (alignmentWidth - 1);
  }
  friend bool operator==(Origin, Origin) = default;
};

enum class Contents : std::uint8_t { Uninitialised, Zero };

struct Block {
  Address begin;
  std::uint64_t size;
  const abi::Variable* variable;
  Step step;  // its owner's, when it was made
  Region::Storage storage;
  Origin origin;
  bool isResized = false;  // `realloc` made it
  // Who freed a dead heap block, and when; nobody if that was in start-up. If a local was given a
  // dead local's address, these two hold that one's thread and index instead.
  ThreadId freedBy = kNoThread;
  Step freedAt = 0;
};

// Hands out addresses in rising order, so `blocks` is sorted.
struct Area {
  Address begin = 0;
  Address top = 0;
  Address highest = 0;  // that `top` has been in this run
  Stack<Block> blocks;
};

// Why the runtime stopped a thread. Duplicate: another branch has what would follow.
enum class Stop : std::uint8_t { None, Spinning, Assumption, Bound, Exit, Duplicate, BehindWriter };

// The part of a thread that each run starts afresh, or from a snapshot.
struct ThreadState {
  void* context = nullptr;  // null until it first runs
  std::uint64_t turn = 0;   // names the last time that it ran, over all runs
  Mark mark;
  Mark loopHead;           // abi::State has it while the thread runs
  Address identifier = 0;  // its pthread_t: its handle, unless it got a finished thread's
  void* (*routine)(void*) = nullptr;
  void* argument = nullptr;
  void* result = nullptr;
  Address function = 0;           // to name it by
  std::uint64_t stackCredit = 0;  // see memory/stack_use.hpp
  std::uint32_t spawned = 0;
  ThreadId heir = kNoThread;            // that got its identifier
  ThreadId firstSymmetric = kNoThread;  // the oldest of its symmetric group
  std::uint16_t symmetricCount = 1;     // kept by that one
  Step symmetryFrom = 0;                // no new child is symmetric to one spawned before this
  bool hasPendingJoins = false;
  bool joinable = true;
  bool touchedMemory = false;  // since its latest event

  Stop stop = Stop::None;
  bool movesOn = false;  // a spinning thread could not repeat its last iteration for ever
  Step idleFrom = 0;     // a spinning thread's events from here on changed nothing
  Step judgeFrom = 0;    // and these are its last iteration

  // The next read at this site need not return `knownIdle`: that only leads back to it.
  std::uint64_t idleSite = 0;
  std::uint64_t knownIdle = 0;

  // For loops/gaps.hpp: the lock whose release is awaited, and what the thread has read meanwhile.
  LocationId watchedLock = kNoLocation;
  std::uint64_t hashOfReads = 0;
  std::uint32_t staleEvents = 0;  // that did not take the outcome of a first run

  bool isQueued = false;
  Address sleepsOn = 0;  // the object whose queue it joined last
  std::uint32_t sleepMask = 0;
  std::uint32_t wakeUps = 0;

  // For choices/wake_ups.hpp.
  Mark latestLock;
  Step wokeSpuriouslyAt = 0;  // just after the choice, if its latest wait ended so
  std::uint8_t accessesToLog = 0;
  bool awaitsLock = false;  // its next lock ends a wait that is being watched
  bool skipsSleep = false;  // the wait that it has begun ends spuriously
};

// How many PerThread slots there may be; see state.hpp.
constexpr std::uint32_t kThreadSlots = 64;

// The same spawn, by the same parent, gives the same Thread in every run.
struct Thread : ThreadState {
  ThreadId id{};
  ThreadId parent = kNoThread;
  std::uint32_t slot = 0;
  void (*entry)() = nullptr;  // where its fiber starts
  Address stackTop = 0;
  Address stackFloor = 0;  // how far the machine stack is mapped
  std::vector<Thread*> children;
  Area heap;
  Area locals;
  Stack<std::uint32_t> liveLocals;          // indices into locals.blocks
  Point waitingAt;                          // only kept when tracing
  std::array<void*, kThreadSlots> slots{};  // into the run heap; null until used
  WriteLog log;

  // Names it among all threads of a run.
  [[nodiscard]] Address handle() const { return slotBase(slot); }
};

}  // namespace heddle::runtime
