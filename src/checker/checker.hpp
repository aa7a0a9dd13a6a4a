// One check of the executable, from its start-up to the printed result. A Checker owns all the
// state of the runtime, so one check leaves nothing behind for the next.
#pragma once

#include <chrono>
#include "checker/driver.hpp"
#include "checker/native_program.hpp"
#include "checker/signals.hpp"
#include "runtime/shims/libc/lifecycle.hpp"

namespace heddle::runtime {

struct Invocation {
  MainFunction main;
  int argc;
  char** argv;
};

class Checker {
 public:
  // Throws std::runtime_error if the program or a saved file cannot be checked.
  Checker(Settings settings, Invocation invocation);

  // Prints the result, and returns the exit code.
  [[nodiscard]] int run();

 private:
  // The machine, with the executable's globals in its memory and all observers attached.
  struct PreparedMachine : MachineLifetime {
    PreparedMachine(Settings settings, Invocation invocation);
    ~PreparedMachine();
  };

  PreparedMachine machine_;
  SignalHandlers signalHandlers_;
  Invocation invocation_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Reporter reporter_{machine.settings};
  NativeProgram program_{reporter_};
  Driver driver_{program_, reporter_};
};

// What `heddle` has passed in the environment, from which it is removed.
[[nodiscard]] Settings takeSettings();

}  // namespace heddle::runtime
