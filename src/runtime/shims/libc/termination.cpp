// Assertions, abort, exit and the handlers that run at exit.
#include <fmt/format.h>

#include <cstring>

#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/libc/lifecycle.hpp"
#include "runtime/shims/libc/text.hpp"
#include "runtime/shims/rust/panics.hpp"
#include "runtime/shims/rust/test.hpp"

namespace heddle::runtime {
namespace {

using Handler = void (*)(void*);

const RunState<std::vector<Handler>> quickExitHandlers;
const OrderedUse quickExitUse(
    "a call to `at_quick_exit` that is concurrent with another, or with exit");

}  // namespace

HEDDLE_MODEL(void, __assert_fail)(const char* condition) {
  fail(Verdict::Assertion, fmt::format("assertion `{}` failed", useText(condition)));
}
HEDDLE_ALIAS(__assert, __assert_fail);

HEDDLE_MODEL(void, __assert_perror_fail)(int error) {
  fail(Verdict::Assertion, fmt::format("unexpected error: {}", std::strerror(error)));
}

HEDDLE_MODEL(void, abort)() {
  failIfPanicking();
  fail(Verdict::Assertion, "the program called `abort`");
}

HEDDLE_MODEL(void, __stack_chk_fail)() {
  fail(Verdict::Crash, "the stack protector found its canary overwritten");
}

HEDDLE_MODEL(void, __chk_fail)() {
  fail(Verdict::Crash, "a fortified function found a buffer overflow");
}

HEDDLE_MODEL(void, exit)(int status) {
  noteExitInTest();
  exitProgram(status, true);
}

HEDDLE_MODEL(void, _exit)(int status) {
  noteExitInTest();
  exitProgram(status, false);
}
HEDDLE_ALIAS(_Exit, _exit);

HEDDLE_MODEL(void, quick_exit)(int status) {
  quickExitUse.write();
  while (!quickExitHandlers->empty()) {
    const Handler handler = quickExitHandlers->back();
    quickExitHandlers->pop_back();
    handler(nullptr);
  }
  exitProgram(status, false);
}

HEDDLE_MODEL(int, __cxa_at_quick_exit)(Handler handler) {
  quickExitUse.write();
  quickExitHandlers->push_back(handler);
  return 0;
}
HEDDLE_ALIAS(at_quick_exit, __cxa_at_quick_exit);

HEDDLE_MODEL(int, __cxa_atexit)(Handler handler, void* argument) {
  atProgramExit(handler, argument);
  return 0;
}

// As in glibc, the handler gets an argument that it ignores.
HEDDLE_MODEL(int, atexit)(Handler handler) { return model___cxa_atexit(handler, nullptr); }

HEDDLE_MODEL(int, __cxa_thread_atexit_impl)(Handler handler, void* argument) {
  atThreadExit(handler, argument);
  return 0;
}
HEDDLE_ALIAS(__cxa_thread_atexit, __cxa_thread_atexit_impl);

// What compile/libraries/cxx_headers.cpp makes of that call in C++.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int __heddle_destroy_at_thread_exit(Handler handler,
                                                                              void* argument) {
  atThreadExit(handler, argument, /*endsVariable=*/true);
  return 0;
}

// The executable's own finaliser calls this after exit has run every handler.
HEDDLE_MODEL(void, __cxa_finalize)(void* /*library*/) {}

}  // namespace heddle::runtime
