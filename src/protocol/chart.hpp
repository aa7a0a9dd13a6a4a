// Lays out a failing execution as a message sequence chart.
#pragma once

#include "protocol/machine.hpp"
#include "report/chart.hpp"

namespace heddle::protocol {

// A failing execution, in an order in which it can happen. For a monitor that is the order which
// violates it, and the chart ends there.
[[nodiscard]] report::Chart chartOf(Machine& machine, messages::Graph& graph,
                                    const Problem& problem);

}  // namespace heddle::protocol
