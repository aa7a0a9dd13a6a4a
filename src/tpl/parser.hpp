// Parses a whole TPL program.
#pragma once

#include "tpl/lexer.hpp"

namespace heddle::tpl {

// Also checks the static rules. Throws SyntaxError.
[[nodiscard]] Source parse(std::string_view text);

}  // namespace heddle::tpl
