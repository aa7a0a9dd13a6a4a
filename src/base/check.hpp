// Invariants that are checked in every build: a checker that goes on after one fails may say "ok".
#pragma once

#include <cstdio>
#include <cstdlib>

namespace heddle {

[[noreturn, gnu::cold, gnu::noinline]] inline void failInvariant(const char* text, const char* file,
                                                                 int line) {
  std::fprintf(stderr, "heddle: internal error: `%s` is false at %s:%d\n", text, file, line);
  std::_Exit(2);
}

}  // namespace heddle

#define HEDDLE_CHECK(condition)       \
  ((condition) ? static_cast<void>(0) \
               : ::heddle::failInvariant(#condition, __FILE_NAME__, __LINE__))
