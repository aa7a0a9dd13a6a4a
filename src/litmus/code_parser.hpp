// Compiles the code of a litmus test's thread for the interpreter.
#pragma once

#include <map>
#include <string_view>

#include "litmus/lexer.hpp"
#include "litmus/test.hpp"

namespace heddle::litmus {

// The location that each of a thread's parameters points to.
using Parameters = std::map<std::string_view, std::uint32_t>;

// Translates a thread's body, braces included. As in herd7, a register's scope is its whole thread
// and `*x` is a plain access even when `x` points to an atomic. Operands are evaluated from the
// left.
void parseCode(Tokens& tokens, const Parameters& parameters, Thread& thread);

}  // namespace heddle::litmus
