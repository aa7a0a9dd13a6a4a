// A *candidate run* checks a program again, in a process of its own, with other memory orders or
// other inputs.
#pragma once

#include "fixes/candidate_file.hpp"
#include "report/result.hpp"
#include "suite/test.hpp"

namespace heddle::fixes {

// The process is killed when it reaches either limit. 0 is no limit.
struct Limit {
  double processorSeconds = 0;
  double deadline = 0;  // as workers::now() has it
};

struct CandidateRun {
  report::Result result;  // `incomplete` if it was killed; it has no source lines
  std::vector<Site> newSites;
  double processorSeconds = 0;
};

// Writes no file, whatever the test's settings ask for. Throws std::system_error.
[[nodiscard]] CandidateRun runCandidate(const suite::Test& test, const Plan& plan, Limit limit);
// The same, with the orders that the source has.
[[nodiscard]] CandidateRun runCandidate(const suite::Test& test, Limit limit);

}  // namespace heddle::fixes
