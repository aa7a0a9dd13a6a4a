// Parses the final condition of a litmus test.
#pragma once

#include "litmus/lexer.hpp"
#include "litmus/test.hpp"

namespace heddle::litmus {

// Parses all that follows the threads: `locations`, `filter` and the final condition.
void parseConditions(Tokens& tokens, LitmusTest& test);

}  // namespace heddle::litmus
