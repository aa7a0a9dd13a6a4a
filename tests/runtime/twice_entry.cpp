// Stands in for checker/entry.cpp, and makes two checks in turn.
#include <unistd.h>

#include <cstdio>

#include "checker/checker.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/saved_bytes.hpp"
#include "runtime/os/model.hpp"

namespace heddle::runtime {

HEDDLE_MODEL(int, __libc_start_main)(MainFunction main, int argc, char** argv) {
  const Settings settings = takeSettings();
  // The program's own variables are no state of the runtime.
  SavedBytes globals;
  for (const auto [begin, end] : image().writable) globals.add(begin, end - begin);
  int code = 0;
  for (int turn = 0; turn < 2; turn++) {
    globals.restore();
    code = Checker(settings, {main, argc, argv}).run();
    std::fflush(nullptr);
  }
  _exit(code);
}

}  // namespace heddle::runtime
