// Runs the monitors over every order in which a graph's watched sends can happen.
//
// One order would not do: a monitor may well pass one and fail another. The orders are walked
// together, a send at a time, and those that reach the same sends in the same state are merged.
#pragma once

#include <map>

#include "protocol/machine.hpp"

namespace heddle::protocol {

class Monitors {
 public:
  explicit Monitors(Machine& machine);

  // The graph is one that nothing extends. With too many orders, it sets the process table's
  // trouble.
  [[nodiscard]] std::optional<Problem> check(const messages::Graph& graph, bool isFull);

  [[nodiscard]] std::size_t memory() const;
  void forget();

 private:
  struct Watcher {
    const detail::AnyMonitor* monitor;
    std::unique_ptr<detail::Automaton> automaton;
    std::vector<std::vector<bool>> watches;  // by destination and message
    // By state, message and both ends.
    std::map<std::array<std::uint32_t, 3>, std::optional<std::uint32_t>> steps;
  };

  // A prefix of an order. Its row of `cuts_` counts the watched sends of each process.
  struct Prefix {
    std::uint32_t state;
    std::uint32_t shorter;
    Stamp last;
  };

  void gather(const messages::Graph& graph, Watcher& watcher);
  [[nodiscard]] bool watches(Watcher& watcher, const messages::Event& send) const;
  [[nodiscard]] std::optional<std::uint32_t> step(Watcher& watcher, std::uint32_t state,
                                                  const messages::Event& send);
  [[nodiscard]] bool walk(const messages::Graph& graph, Watcher& watcher, bool isFull);
  [[nodiscard]] bool extend(const messages::Graph& graph, Watcher& watcher, std::uint32_t prefix);
  void add(Prefix prefix, ProcessId sender);
  void locate(Problem& problem, const messages::Graph& graph) const;

  Machine& machine_;
  std::vector<Watcher> watchers_;

  std::uint32_t width_ = 0;
  std::vector<Stack<Stamp>> sends_;  // the watched ones, by process
  ViewTable needs_;                  // by stamp: how many of each process's must come first
  Stack<Prefix> prefixes_;
  Stack<Step> cuts_;
  std::vector<std::uint32_t> slots_;  // a hash table of the prefixes of the next length
  Prefix current_{};  // what the user's code is being asked about; with no `last`, its end
};

}  // namespace heddle::protocol
