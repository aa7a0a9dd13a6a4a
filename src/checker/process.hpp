// What belongs to the process and not to a check: how it was launched, and what was arranged when
// the library was loaded. A plain run has no Machine, and only this.
#pragma once

#include <sys/types.h>
#include <atomic>
#include <string>
#include <vector>
#include "runtime/core/layout.hpp"

namespace heddle::runtime {

struct Launch {
  bool isProject = false;
  bool isAutomatic = false;  // a plain run may follow the check
  bool isQuery = false;      // nobody wants a verdict, only the output and the status
  int status = 0;
  std::vector<std::string> arguments;  // a plain run may change the originals
};

struct Foreign {
  std::vector<Range> code;
  bool hasStartedThread = false;
};

// In memory that the first process shares with its forked children.
struct Family {
  pid_t first;
  bool mayFork;
  std::atomic<int> children{0};  // that have not become another program
  std::atomic<bool> childWantedThread{false};
};

struct Process {
  Launch launch;
  Foreign foreign;
  // The rest is for a plain run.
  Family* family = nullptr;
  pid_t countedChild = 0;  // a child of vfork shares this variable, but has another id
  Address localsEnd = 0;   // abi::State::localDepth is then the address of the first free byte
};

// It is used before this library's constructors run, and after exit handlers.
inline Process& process() {
  static auto* processState = new Process;
  return *processState;
}

}  // namespace heddle::runtime
