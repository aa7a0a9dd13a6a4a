#include "runtime/core/fatal.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include "report/verdict.hpp"

namespace heddle::runtime {

void giveUp(const std::string& message) {
  fmt::print(stderr, "heddle: {}\n", message);
  _exit(exitCodeOf(Verdict::Error, false));
}

}  // namespace heddle::runtime
