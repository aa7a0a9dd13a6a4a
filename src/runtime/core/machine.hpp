// The one object that owns the state of a check: its settings, its threads, and the slots in which
// every other module keeps its own (see state.hpp). It is a global because hooks have no argument
// to carry it in.
#pragma once

#include <bit>
#include <memory>
#include <vector>

#include "explore/execution.hpp"
#include "options/settings.hpp"
#include "runtime/core/observers.hpp"
#include "runtime/core/thread.hpp"

// What the program knows as `environ`. It reads the variable directly, so that cannot be a slot. A
// change puts a new array there, so saving the pointer saves the environment.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] char** model_environ;

namespace heddle::runtime {

// The room for all CheckState slots together.
constexpr std::uint32_t kSlotBytes = 16 << 10;

struct Machine {
  Thread* self = nullptr;  // null while the search has the processor
  Execution* execution = nullptr;
  ConstView clock = nullptr;  // what happens before `self`
  Step step = 0;              // how many events `self` has made
  ThreadId id{};

  // False during start-up: the part of the program before its first event, which runs once.
  bool concurrent = false;
  bool tracing = false;
  bool inspectsAccesses = false;  // when tracing, or once a race has been declared deliberate
  bool exited = false;            // main has returned, or some thread has called exit
  // What the passes say of the call that comes next. Its model clears them before it can pause.
  bool isArgumentUnused = false;
  bool isResultUnused = false;
  bool canBeSaved = true;        // as a snapshot
  bool overridesOrders = false;  // this is a candidate run, with other orders than the source's
  bool reusesAddresses = false;  // some allocation of this run may get a dead block's address
  bool holdsTimes = false;       // some run has stored a reading of a clock
  // Where the log stood after start-up's latest atomic access. --unroll counts those like events.
  std::uint32_t afterAccessInStartUp = 0;
  std::uint64_t run = 0;

  std::vector<std::unique_ptr<Thread>> threads;  // by id; some do not exist in this run
  Observers observers;
  std::vector<Range> writableGlobals;  // the executable's, which rewind with its heap
  Settings settings;
  alignas(64) std::byte slots[kSlotBytes];

  [[nodiscard]] Thread& thread(ThreadId thread) const { return *threads[indexOf(thread)]; }
  [[nodiscard]] const Graph& graph() const { return execution->graph(); }
  [[nodiscard]] bool exists(const Thread& thread) const {
    if (!concurrent) return true;
    return indexOf(thread.id) < graph().width() &&
           execution->stateOf(thread.id) != Execution::State::Absent;
  }
  // Whether what `thread` did after `steps` events happens before the running thread's present.
  [[nodiscard]] bool isOrdered(ThreadId thread, Step steps) const {
    return thread == id || clock[indexOf(thread)] > steps;
  }
};

[[gnu::visibility("hidden")]] extern Machine machine;

inline Mark currentMark() { return std::bit_cast<Mark>(__heddle_state.mark); }

inline void addToLog(LogEntry::What what, Address address = 0, std::uint64_t size = 0,
                     std::uint64_t difference = 0) {
  Mark mark = currentMark();
  machine.self->log[mark.entries++ % kLogSize] = {difference, address, size, what};
  __heddle_state.mark = std::bit_cast<std::uint64_t>(mark);
}

}  // namespace heddle::runtime
