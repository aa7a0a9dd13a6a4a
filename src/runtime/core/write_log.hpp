// What a thread did lately, apart from its events. It tells whether a loop iteration changed
// anything.
#pragma once

#include <array>
#include <cstdint>

#include "runtime/core/evidence.hpp"

namespace heddle::runtime {

struct LogEntry {
  enum class What : std::uint8_t {
    Change,      // something that no later step can take back
    Overwrite,   // up to 8 bytes, to which `difference` was added
    Initialise,  // bytes that had no value, or too many to remember
    Allocate,
    Free,
    ClockRead,
    Nest,  // a recursive mutex that the thread holds is locked again
    Unnest,
    Read,  // these two only where memory/footprint.hpp asks for them
    Write,
    Unobservable,  // leaves a trace that programs should not depend on: a local, or a sleep
  };
  std::uint64_t difference;
  Address address : 48;
  std::uint64_t size : 8;
  What what : 8;
};

// An iteration with more entries than this counts as a change.
constexpr std::uint32_t kMaxJudgedEntries = 4096;
// A ring, with room to go on past a snapshot and still come back to the entries before it.
constexpr std::uint32_t kLogSize = 16 * kMaxJudgedEntries;
using WriteLog = std::array<LogEntry, kLogSize>;

// abi::State::mark: the thread's position in its write log and among its events.
struct Mark {
  std::uint32_t entries = 0;
  Step steps = 0;

  friend bool operator==(Mark, Mark) = default;
};

}  // namespace heddle::runtime
