// Shortens demangled names to what a programmer would say.
#pragma once

#include <string>
#include <string_view>

namespace heddle::runtime {

// Any other symbol than a mangled one of C++ stays as it is.
[[nodiscard]] std::string demangled(const char* symbol);

// Without C++'s parameters, or Rust's hash and escapes. A file and line tell overloads apart.
[[nodiscard]] std::string readableFunction(std::string_view demangled);

// The last part of a readable name, without template arguments. A closure or lambda is "closure".
[[nodiscard]] std::string unqualified(std::string_view function);

}  // namespace heddle::runtime
