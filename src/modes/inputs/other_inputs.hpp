// Searches again with other answers to what the program asked of its surroundings.
//
// An input may be asked for during start-up, which runs once. So each answer takes a run of the
// executable, and those go on while they are cheap. The verdict says which answers were tried.
#pragma once

#include <functional>
#include "report/result.hpp"

namespace heddle::runtime {

// For a finished result. If another answer has a bug, this process becomes that search, after a
// call to `leave`.
void tryOtherInputs(report::Result& result, const std::function<void()>& leave);

}  // namespace heddle::runtime
