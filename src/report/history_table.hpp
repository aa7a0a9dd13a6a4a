// Draws the calls of a data structure's client for a terminal.
#pragma once

#include <string>

#include "report/palette.hpp"
#include "report/result.hpp"

namespace heddle::report {

// A column for each thread, with time going down.
[[nodiscard]] std::string drawHistory(const History& history, Palette paint);

// A client has no source to quote, so each line of its trace names its own.
[[nodiscard]] Trace withPositions(Trace trace);

}  // namespace heddle::report
