// Holds the search against the simulator, and against stated counts.
#pragma once

#include "simulator.hpp"

namespace heddle::protocol::testing {

struct Campaign {
  std::uint64_t programs = 0;
  std::uint64_t tooLarge = 0;  // to simulate; not among `programs`
  std::uint64_t executions = 0;
  std::uint64_t withFaults = 0;
  std::uint64_t withMonitor = 0;
  std::uint64_t withSymmetry = 0;
  std::uint64_t reduced = 0;  // by symmetry
  std::string disagreement;   // the first
};

// Compares `count` random programs, from that seed on.
[[nodiscard]] Campaign compareRandomPrograms(std::uint64_t seed, std::uint64_t count);

struct Expected {
  std::uint64_t full = 0;
  std::uint64_t blocked = 0;
  std::uint64_t errors = 0;
};

// Under three orders of the processes, with one and two threads, and with no execution twice. Gives
// what differs, or nothing.
[[nodiscard]] std::string checkCounts(const detail::Builder& build, Expected expected);
[[nodiscard]] std::string checkCounts(const Script& script, Expected expected);

}  // namespace heddle::protocol::testing
