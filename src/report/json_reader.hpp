// Reads back what toJson wrote, except for a litmus test's outcome and the listed executions.
#pragma once

#include <string>

#include "report/result.hpp"

namespace heddle::report {

// Throws std::runtime_error with a clause that says what is wrong.
[[nodiscard]] Result fromJson(const std::string& text);

}  // namespace heddle::report
