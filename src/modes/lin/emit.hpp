// Writes an adapter's clients as programs of their own.
#pragma once

#include "explore/search.hpp"
#include "modes/lin/plan.hpp"

namespace heddle::runtime::lin {

// Each has a table of what its calls give in every order, and asserts that a row explains its own
// run. Returns a line for the report. Throws std::runtime_error if a file cannot be written.
[[nodiscard]] std::string emitClients(const Plan& plan, Program& program);

}  // namespace heddle::runtime::lin
