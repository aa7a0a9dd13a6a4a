// A `main` for a protocol, with Heddle's usual options, reports and exit codes.
#pragma once

#include "explore.hpp"

namespace heddle::protocol {

// An option of the protocol's own. What the variable holds at first is the default.
struct CommandOption {
  std::string name;  // "--nodes"
  std::variant<bool*, int*, std::string*> variable;
  std::string help{};
  int least = 0;  // of a number
  int most = std::numeric_limits<int>::max();
};

struct CommandLine {
  std::string description{};
  std::vector<CommandOption> options{};
  Faults faults{};  // unless the command line says otherwise
};

namespace detail {
// `header` is this file's path. The MPI plug-in is looked for in the same installed tree.
int run(int argc, const char* const* argv, const Builder& build, const CommandLine& command,
        const char* header);
}  // namespace detail

// Returns the exit code. `build` is called once the options are read.
template <typename Build>
int run(int argc, const char* const* argv, Build&& build, const CommandLine& command = {}) {
  return detail::run(argc, argv, detail::builderOf(build), command, __FILE__);
}

}  // namespace heddle::protocol
