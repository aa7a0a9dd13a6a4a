// Draws the trace of a failing execution for a terminal.
#pragma once

#include <string>

#include "report/palette.hpp"
#include "report/result.hpp"

namespace heddle::report {

// The trace with a column for each thread, or as one list where columns would be too wide.
[[nodiscard]] std::string drawTrace(const Trace& trace, Palette paint);

}  // namespace heddle::report
