// Parses one thread of a TPL program: its registers and its control flow.
#pragma once

#include "tpl/lexer.hpp"

namespace heddle::tpl {

// Adds the thread whose name is next, and the hidden location if it is the first to need that.
void parseThread(Lexer& lexer, Source& source);

}  // namespace heddle::tpl
