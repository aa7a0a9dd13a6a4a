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
    Sleep,  // for `difference` nanoseconds
    Nest,   // a recursive mutex that the thread holds is locked again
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

// Adds a word to a hash of a thread's state. The constants are SplitMix64's.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash * 0x9e37'79b9'7f4a'7c15) + word + 1;
  hash = (hash ^ hash >> 30) * 0xbf58'476d'1ce4'e5b9;
  hash = (hash ^ hash >> 27) * 0x94d0'49bb'1331'11eb;
  return hash ^ hash >> 31;
}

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
