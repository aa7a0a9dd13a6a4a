// What each thread has done with time in this run: its readings, sleeps and decisions.
//
// A thread's entries form a chain, which also links to the latest entry of each other thread that
// comes before it in program order plus reads-from. So whatever can be reached from an entry is the
// same in every replay, and no reading runs behind a stamp that its thread has loaded.
#pragma once

#include <span>

#include "runtime/core/machine.hpp"
#include "runtime/time/terms.hpp"

namespace heddle::runtime::time {

// In the order of this run, which respects the links. 0 is none.
using EntryId = std::uint32_t;

struct Entry {
  enum class Kind : std::uint8_t {
    Follows,   // it is no earlier than `source`
    Reading,   // it is now `term`, a variable
    Pause,     // at least `length` passes
    Sleep,     // at least `term` passes
    Until,     // it is at least `term`
    Premise,   // the test `term` holds, by the nature of a clock
    Decision,  // the test `term` holds, by the search's choice
  };
  Kind kind{};
  Term term = 0;
  std::int64_t length = 0;
  EntryId source = 0;
  Term processor = 0;  // the variable that a Reading of processor time also makes
  bool isOfProcess = false;
  std::uint64_t site = 0;  // a hash of a Decision's call stack

  EntryId previous = 0;
  ThreadId thread{};
  Mark mark;
  std::uint64_t hash = 0;  // of all that can be reached from here

  [[nodiscard]] bool isSleep() const { return kind >= Kind::Pause && kind <= Kind::Until; }
  [[nodiscard]] bool isTest() const { return kind >= Kind::Premise; }
};

[[nodiscard]] bool hasEntries();
[[nodiscard]] const Entry& entryAt(EntryId id);
[[nodiscard]] std::span<const EntryId> entriesOf(ThreadId thread);
// The thread's latest entry from before it made event number `steps`.
[[nodiscard]] EntryId latestEntry(ThreadId thread, Step steps = UINT32_MAX);
// The latest entry of each thread.
[[nodiscard]] std::vector<EntryId> latestEntries();

// The rest is for the running thread.

// Its latest entry, after it has caught up with the other threads'.
[[nodiscard]] EntryId present();
void append(Entry entry);
[[nodiscard]] Term newVariable(Variable::Kind kind);
[[nodiscard]] std::uint32_t variablesSoFar();

// Where an entry was made. It is known only in a traced run, and early in start-up.
[[nodiscard]] CallStack stackOf(EntryId id);

}  // namespace heddle::runtime::time
