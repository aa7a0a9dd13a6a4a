// The check takes the place of the executable's start-up code.
#include <unistd.h>
#include <cstdio>
#include "checker/checker.hpp"
#include "report/print.hpp"
#include "runtime/os/model.hpp"

namespace heddle::runtime {

HEDDLE_MODEL(int, __libc_start_main)(MainFunction main, int argc, char** argv) {
  Settings settings;
  try {
    settings = takeSettings();
    Checker checker(settings, {main, argc, argv});
    const int code = checker.run();
    std::fflush(nullptr);
    _exit(code);  // the kernel frees it all sooner than the destructors would
  } catch (const std::exception& error) {
    _exit(report::printError(error.what(), settings));
  }
}

}  // namespace heddle::runtime
