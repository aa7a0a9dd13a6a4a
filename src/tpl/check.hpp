// `heddle check FILE.tpl`: a program's executions, one by one.
#pragma once

#include "options/settings.hpp"
#include "report/result.hpp"
#include "tpl/lexer.hpp"

namespace heddle::tpl {

// With Settings::robustness, an execution that is not sequentially consistent is a bug too.
[[nodiscard]] report::Result explore(const Source& source, const std::string& file,
                                     const Settings& settings);

[[nodiscard]] report::Result resultOf(const SyntaxError& error, const std::string& file,
                                      const Settings& settings);

// Prints the result, or the fault in the file, and returns the exit code.
[[nodiscard]] int check(const std::string& file, const Settings& settings);

}  // namespace heddle::tpl
