// Branches the search where a test of times can go either way.
//
// A thread asks only about the entries that come before it causally, so its choices are the same in
// every replay. Choices of threads that know nothing of each other may contradict, through a
// reading that they share. Such a run goes on, since the search needs its revisits, but it is not
// counted and its failures are not reported; see verdicts.hpp.
#pragma once

#include <string_view>

#include "runtime/time/terms.hpp"

namespace heddle::runtime::time {

// Whether the test holds. If it may or may not, that is a choice, whose first outcome is that of
// the earliest timing.
[[nodiscard]] bool decide(Term test);
// Makes no choice. In doubt, it answers yes.
[[nodiscard]] bool mayHold(Term test);
// Of a number, and of the running thread's clock.
[[nodiscard]] Wide earliestValue(Term term);
[[nodiscard]] std::int64_t earliestTime();

// The run goes on with a placeholder where it needed a time, so the verdict is not ok. `what` is a
// clause that follows "a value that depends on a clock".
void loseTrack(std::string_view what);
[[nodiscard]] bool hasLostTrack();

}  // namespace heddle::runtime::time
