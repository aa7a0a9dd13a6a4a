// Decides when a thread may stop, once its state has repeated.
//
// The events between two equal states of a thread are a *period*. If nobody notices a period, any
// execution that has it can do without it. So the search loses nothing when it stops the thread
// there, as at a failed assumption (Kokologiannakis, Ren and Vafeiadis, "Dynamic partial order
// reductions for spinloops", FMCAD 2021). A period that only reads is never noticed. Nor is one
// that also takes a lock and gives it back, unless another thread tries that lock.
//
// Any other period may be *seen*: a read gets a value from it that it would not get without it. The
// thread cannot know that when it has to decide, so each loop has a budget of periods that a thread
// may pass. It starts at one. When a run has that many seen periods, the budget grows and the
// search starts again. An execution that needs more periods than the budget has a prefix that needs
// just so many, and the search meets that prefix. So a search that ends has had a large enough
// budget.
//
// Periods that see only each other, as when two threads back off in turn, can do so for ever. But a
// period can last as long as it likes, so such a chain needs a further link only to do something
// new, or because a read that is no part of waiting has found an earlier link over. So each period
// that such a read touches counts, and between two of those, equal periods count once.
#pragma once

#include <vector>

#include "runtime/loops/iteration.hpp"

namespace heddle::runtime {

// Whether no other thread can notice the running thread's events from `from`, which are idle.
[[nodiscard]] bool isUnnoticeable(const Iteration& period, Step from);

// Those events are a period of this loop. Returns if the thread may pass it. With `movesOn`, the
// loop could not repeat it for ever.
void endPeriod(Address loop, Step from, const Iteration& period, bool movesOn);

// The running thread's events from `from` lead from a head to an equal one, through a gap.
void noteIdleRounds(Step from);

// The rest is for the end of a run.

// Returns whether the search must start again.
[[nodiscard]] bool learnFromPeriods();
// What that found: the reads which saw a period, and which the execution cannot do without.
[[nodiscard]] const std::vector<Stamp>& readsThatSawPeriods();
// And whether the run needs more periods than any budget allows, so that it was cut.
[[nodiscard]] bool needsMorePeriods();

[[nodiscard]] bool isInPeriod(const Event& event);
// Whether plain memory may show something in the period of this write that it does not afterwards.
[[nodiscard]] bool showsTransients(const Event& write);
// Whether what the thread does next may depend on the value that the event reads.
[[nodiscard]] bool looksAtValue(const Event& event);
// The event's step, had its thread passed no period.
[[nodiscard]] Step stepWithoutPeriods(const Event& event);

}  // namespace heddle::runtime
