// Draws a message sequence chart for a terminal.
#pragma once

#include <string>

#include "report/chart.hpp"
#include "report/palette.hpp"

namespace heddle::report {

// A lifeline for each process, a row for each step, and the step in words beside it.
[[nodiscard]] std::string drawChart(const Chart& chart, Palette paint);

}  // namespace heddle::report
