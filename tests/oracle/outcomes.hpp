// All that a program can do, in a form that does not depend on how it was found.
#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "sample.hpp"

namespace heddle::oracle {

// One access or choice of an execution.
struct EventOutcome {
  Site site;
  Site source;       // of a read
  int position = 0;  // of a write in modification order, from 1; or the number chosen
};

// Equal for two executions exactly when they have the same events, rf and mo.
[[nodiscard]] std::string keyOf(std::vector<EventOutcome> entries);

// Whether the site comes before the first spawn. Compiled code runs that part outside the graph.
[[nodiscard]] bool isInStartUp(const Sample& sample, Site site);

// What each load and single read-modify-write of an atomic saw. How many times a loop waited, which
// the enumerator does not follow, makes no difference to this.
using Readings = std::map<Site, int>;
[[nodiscard]] bool givesReading(const Sample& sample, Site site);

using Race = std::pair<Site, Site>;  // in ascending order

struct Outcomes {
  std::multiset<std::string> complete;
  std::multiset<std::string> stuck;  // deadlocks and livelocks, without the waiting reads
  std::set<Race> races;
  std::set<Site> failedAssertions;
  std::set<Readings> readings;     // of the complete executions, for compiled code only
  bool hasCoherenceCycle = false;  // in a sample with symmetric threads, for the engine only
};

// Empty when the two agree.
[[nodiscard]] std::string difference(const Outcomes& expected, const Outcomes& actual);

// The same, where `actual` need have only one of the outcomes that differ by swapping symmetric
// threads.
[[nodiscard]] std::string differenceUpToSymmetry(const Sample& sample, const Outcomes& expected,
                                                 const Outcomes& actual);

}  // namespace heddle::oracle
