// loom's bound on the length of an execution, and the fairness that keeps its loops within it.
//
// loom lets a thread that yields go on only after the others have had their turn, and suites rely
// on that to end loops that count their rounds. Here a yield cuts nothing until its loop has passed
// the bound. From then on the thread stops there after a few rounds that have seen nothing new.
#pragma once

#include "runtime/core/observers.hpp"
namespace heddle::runtime::loom {

// After a run: whether it was longer than the bound allows.
[[nodiscard]] bool hasTooManyBranches();
// After such a run: returns whether more loops are now cut, so that the search must restart.
[[nodiscard]] bool learnFromYields();
// After a run that hangs: whether a thread was only stopped at a yield, and would pass the bound.
[[nodiscard]] bool hasStoppedAtYield();

void attachYields(Observers& observers);

}  // namespace heddle::runtime::loom
