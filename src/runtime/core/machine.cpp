#include "runtime/core/machine.hpp"

heddle::runtime::Machine heddle::runtime::machine;
heddle::abi::State __heddle_state;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
char** model_environ = nullptr;
[[gnu::alias("model_environ")]] extern char** model___environ;
[[gnu::alias("model_environ")]] extern char** model__environ;
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
