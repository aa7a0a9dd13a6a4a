// What compile/support/rust_harness.rs calls when a test fails.
#include "runtime/os/model.hpp"
#include "runtime/shims/rust/panics.hpp"

namespace heddle::runtime {

extern "C" [[gnu::visibility("default")]] void __heddle_test_fails(const char* text,
                                                                   std::size_t size,
                                                                   bool blamesPanic) {
  if (blamesPanic) failWithLatestPanic({text, size});
  Point point = here();
  point.stack.clear();  // none of it is the test's any more
  fail({.verdict = Verdict::Assertion, .message = {text, size}, .point = point});
}

}  // namespace heddle::runtime
