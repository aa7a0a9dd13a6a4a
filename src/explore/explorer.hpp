// A search as the estimator and the workers see it, whatever the kind of its events.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace heddle {

struct Subtree;

enum class RunEnd : std::uint8_t {
  Complete,
  Discarded,  // an assumption failed, or a waiting thread has a newer write to see
  Halt,       // the search ends here
};

struct SearchResult {
  enum class End : std::uint8_t { Exhausted, Halted, TimedOut, Bounded, Paused };
  End end = End::Exhausted;
  std::uint64_t executions = 0;
  std::uint64_t blocked = 0;
  std::uint64_t pruned = 0;  // branches beyond maxPreemptions. With any, Exhausted proves nothing
};

class Explorer {
 public:
  virtual ~Explorer() = default;

  virtual SearchResult run() = 0;
  // The two steps of run(). visit() runs the current graph. advance() moves on to the next graph,
  // or returns false if there is none. To advance without a visit skips the graph's subtree.
  virtual RunEnd visit() = 0;
  virtual bool advance() = 0;

  // For work on a part of the search. After `enter`, run() explores just that subtree. If it stops
  // early without a halt, `leave` gives the rest, in order. A long execution has too many
  // branches to write a graph for each. So once `leave` has written `eventsInSeparateGraphs`
  // events, it puts the branches of many consecutive events into one subtree.
  enum class Entered : std::uint8_t { Ready, Halted, Mismatched };
  static constexpr std::uint64_t kEventsInSeparateGraphs = 200'000;
  [[nodiscard]] virtual Entered enter(const Subtree& subtree) = 0;
  [[nodiscard]] virtual std::vector<Subtree> leave(std::uint64_t eventsInSeparateGraphs) = 0;

  virtual void pauseWhen(std::function<bool()> condition) = 0;
  virtual void boundExecutions(std::uint64_t most) = 0;
  [[nodiscard]] virtual bool isPaused() const = 0;
  [[nodiscard]] virtual std::uint64_t pruned() const = 0;

  // The current graph, as Subtree::events.
  [[nodiscard]] virtual std::string encodeGraph() const = 0;
  [[nodiscard]] virtual std::uint32_t graphSize() const = 0;
};

}  // namespace heddle
