// `heddle relax`: weakens the user's memory orders for as long as some tests stay `ok`.
#pragma once

#include "fixes/order_evaluator.hpp"

namespace heddle::fixes {

// The result is that of the tests with the weaker orders, or that of one which was never `ok`.
[[nodiscard]] report::Result relax(std::vector<Subject> subjects);

}  // namespace heddle::fixes
