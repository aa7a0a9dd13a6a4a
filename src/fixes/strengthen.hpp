// Looks for the least strengthening of the user's memory orders that makes a failing test `ok`.
#pragma once

#include "fixes/order_evaluator.hpp"

namespace heddle::fixes {

// `budget` covers all the runs of the search together.
[[nodiscard]] report::Fix findFix(Subject subject, Limit budget);

}  // namespace heddle::fixes
