// The command line of a protocol's ready-made `main`.
#pragma once

#include <heddle/protocol/main.hpp>

#include "options/settings.hpp"
#include "protocol/machine.hpp"

namespace heddle::cli {

struct ProtocolArguments {
  Settings settings;
  protocol::Rules rules;
  std::vector<int> priorities;
  bool keepsGoing = false;
  bool printsExecutions = false;
  std::string traceFile;
  std::string header;  // the path of heddle/protocol/main.hpp, as the compiler had it
  // The program's name, and every option that decides the executions, with its value. Saved files
  // hold these.
  std::vector<std::string> decisive;

  // Observers, and counts of failures, do not pass between processes.
  [[nodiscard]] bool needsThreads() const {
    return keepsGoing || printsExecutions || !traceFile.empty();
  }
};

// Also sets the command's own variables. Returns false if it has printed the help. Throws
// std::exception, and then the settings still say how to print that.
[[nodiscard]] bool parseProtocolArguments(const std::vector<std::string>& words,
                                          const protocol::CommandLine& command,
                                          ProtocolArguments& arguments);

}  // namespace heddle::cli
