// The replacements for parts of libstdc++, compiled natively and run against the real headers.
// RUN: clang++ -std=c++20 -O1 -fvisibility=hidden -static-libstdc++ %s \
// RUN:   %S/../../src/compile/support/cxx_library.cpp -o %t
// RUN: %t
#include <cassert>
#include <cstdlib>

namespace {

void testGuard() {
  int attempts = 0;
  for (int i = 0; i < 3; ++i) {
    try {
      static const int value = ++attempts == 1 ? throw 0 : attempts;
      assert(value == 2);
    } catch (int) {
    }
  }
  assert(attempts == 2);
}

}  // namespace

// Stand-ins for the runtime, good for one thread.
// NOLINTBEGIN
extern "C" {
void __heddle_unsupported(const char* /*what*/) { std::abort(); }
bool __heddle_enter_once(int* state) { return *state == 0; }
bool __heddle_leave_once(int* state, bool succeeded) { return (*state = succeeded); }
}
// NOLINTEND

int main() { testGuard(); }
