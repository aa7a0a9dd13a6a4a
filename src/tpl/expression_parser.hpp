// Parses the expressions of TPL.
#pragma once

#include <functional>

#include "tpl/lexer.hpp"

namespace heddle::tpl {

// `takeRegister` consumes a name and returns its register's number, or throws.
[[nodiscard]] Expression parseExpression(Lexer& lexer,
                                         const std::function<std::uint32_t()>& takeRegister);

}  // namespace heddle::tpl
