// Runs the search from your own code, as in a unit test.
#pragma once

#include "observers.hpp"
#include "system.hpp"

namespace heddle::protocol {

struct Config {
  // Each process once, in the order in which they are run; by default 0, 1, 2 and so on. It
  // changes the order of the executions, and not which there are.
  std::vector<int> priorities{};
  // Stop at the first error or non-termination. Otherwise only the failing process ends, and all
  // executions are counted.
  bool stop_on_error = true;
  std::uint64_t max_executions = 0;  // full and blocked ones, in one thread; 0: any number
  unsigned threads = 1;              // 0: one for each core
  bool stop_on_deadlock = false;
  double timeout = 0;  // seconds; 0: none
  Faults faults{};
  bool symmetry = true;  // if false, add_symmetric adds ordinary processes
  // For this whole process. 0: half of the machine's or the container's memory.
  std::uint64_t max_memory_mib = 0;
};

struct Failure {
  FailureKind kind = FailureKind::assertion;
  std::string message;
  std::optional<int> process;
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t executions = 1;  // that failed with this message here; the rest is of the first

  ExecutionGraph graph;
  std::string report;  // for people, with the message sequence chart
  std::string saved;   // one word of text, for replay(); empty if no execution shows the failure
};

struct Summary {
  std::uint64_t full = 0;
  std::uint64_t blocked = 0;  // deadlocked
  std::uint64_t errors = 0;
  std::uint64_t nonterminating = 0;
  bool exhaustive = false;        // every execution was explored to its end
  std::vector<Failure> failures;  // distinct ones, deadlocks too; at most 20 of each kind
  bool out_of_memory = false;     // the search ended at Config::max_memory_mib

  // Whether this proves the protocol.
  [[nodiscard]] bool ok() const { return exhaustive && failures.empty(); }
};

// The failures' reports, and then the counts.
std::ostream& operator<<(std::ostream& stream, const Summary& summary);

namespace detail {

using Builder = std::function<Blueprint()>;

template <typename Build>
Builder builderOf(Build& build) {
  return [&build]() -> Blueprint { return build().blueprint(); };
}

Summary explore(const Builder& build, const Config& config,
                const std::vector<Observer*>& observers);
Summary replay(const Builder& build, std::string_view saved,
               const std::vector<Observer*>& observers);

}  // namespace detail

// `build` returns a System, and is called once for each thread. Throws std::invalid_argument if
// the configuration does not fit it.
template <typename Build, typename... Observers>
Summary explore(Build&& build, const Config& config = {}, Observers&&... observers) {
  return detail::explore(detail::builderOf(build), config, {std::addressof(observers)...});
}

// Runs the one execution of a Failure::saved, with the faults that it had. Throws
// std::invalid_argument if the text is damaged, or if the system no longer has that execution.
template <typename Build, typename... Observers>
Summary replay(Build&& build, std::string_view saved, Observers&&... observers) {
  return detail::replay(detail::builderOf(build), saved, {std::addressof(observers)...});
}

}  // namespace heddle::protocol
