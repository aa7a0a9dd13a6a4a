// Turns the program's crashes into findings, and watches for a run that does not end.
#pragma once

#include <memory>

namespace heddle::runtime {

// The handlers are installed, and the watchdog runs, for as long as this lasts.
class SignalHandlers {
 public:
  SignalHandlers();
  SignalHandlers(const SignalHandlers&) = delete;
  SignalHandlers& operator=(const SignalHandlers&) = delete;
  ~SignalHandlers();

 private:
  std::unique_ptr<char[]> stack_;
};

// For a child process, which inherits no timer.
void startWatchdog();

}  // namespace heddle::runtime
