// Looks up the shared locations that a TPL program has declared.
#pragma once

#include "tpl/lexer.hpp"

namespace heddle::tpl {

// kNone if there is none of that name.
[[nodiscard]] std::uint32_t findLocation(const Source& source, std::string_view name);
[[nodiscard]] std::uint32_t takeLocation(Lexer& lexer, const Source& source);

}  // namespace heddle::tpl
