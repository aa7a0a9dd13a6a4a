// Checks of Heddle's own invariants. One that fails ends the process, since a checker that went on
// might say "ok".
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

// Checked in every build.
#define HEDDLE_CHECK(condition)       \
  ((condition) ? static_cast<void>(0) \
               : ::heddle::failInvariant(#condition, __FILE_NAME__, __LINE__))

// Checked only in debug and sanitizer builds: for preconditions on the search's hot paths.
#ifdef NDEBUG
#define HEDDLE_DCHECK(condition) static_cast<void>(sizeof(!(condition)))
#else
#define HEDDLE_DCHECK(condition) HEDDLE_CHECK(condition)
#endif
