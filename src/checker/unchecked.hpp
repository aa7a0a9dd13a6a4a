// Keeps a plain run from passing for a test of concurrent code.
//
// A thread, whoever starts it, turns the run back into a check. A forked child is harmless once it
// has become another program, as in a build tool. If one has not, the run cannot end with status 0.
#pragma once

#include <string_view>

namespace heddle::runtime {

// At the start of a plain run. `mayFork` if nobody takes its status for a verdict.
void watchForUncheckedCode(bool mayFork);

// What a plain run calls in place of this import, or null if it calls the real one.
[[nodiscard]] const void* watchedFormOf(std::string_view name);

}  // namespace heddle::runtime
