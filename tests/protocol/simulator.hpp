// Runs a script through every interleaving, with real queues. It knows nothing of graphs.
#pragma once

#include <set>

#include "script.hpp"

namespace heddle::protocol::testing {

// s: a send to `process`. r: a receive of that process's event `number`. t: a timeout. n: a choice.
// f: a fault. e: an error.
struct Token {
  char kind;
  int process = -1;
  int number = 0;

  friend auto operator<=>(Token, Token) = default;
};
using Trace = std::vector<std::vector<Token>>;
using Executions = std::map<Trace, ExecutionKind>;

struct Simulation {
  Executions executions;
  // What can go wrong, without the executions in which it does.
  std::set<std::string> failures;
};

// With `isLoose`, a process may also crash where it does not send, and a duplicate may arrive
// before its original. Gives nothing if there are too many states.
[[nodiscard]] std::optional<Simulation> simulate(const Script& script, bool isLoose);

[[nodiscard]] Trace traceOf(const ExecutionGraph& graph);

}  // namespace heddle::protocol::testing
