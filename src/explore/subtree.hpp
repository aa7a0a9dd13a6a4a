// A part of a search, in a form that another process can take up: the checkpoint of a failure, a
// worker's item, and an entry of a resume file.
//
// It holds each event's thread, its outcome and the search's marks. A run of the program supplies
// the rest. So it depends neither on the layout of a graph, nor on addresses, nor on the numbers
// that one process has given to threads and locations.
#pragma once

#include <string>

#include "base/bytes.hpp"
#include "explore/execution.hpp"
#include "explore/guide.hpp"

namespace heddle {

// Stored in files: see ByteWriter.
struct Subtree {
  // A consistent graph. With none, the subtree is the whole search.
  std::string events;
  // If 0, the subtree is the run that extends the graph, and every branch of the events that this
  // run adds. Otherwise those are done, and it is the branches of the graph's last `openEvents`.
  std::uint32_t openEvents = 0;
  // If not 0, only this many of the last event's branches are left.
  std::uint32_t branchesLeft = 0;
};

[[nodiscard]] std::string encodeEvents(const Graph& graph);

// Makes a run repeat encoded events, on a graph that is empty at first.
class Rebuilder final : public Guide {
 public:
  // Throws MalformedBytes.
  Rebuilder(std::string_view events, std::uint32_t roots);

  [[nodiscard]] bool rebuilds() const override { return true; }
  [[nodiscard]] ThreadId nextThread(const Execution& execution) override;
  [[nodiscard]] const Event* append(Graph& graph, ThreadId thread, const Action& action) override;

  [[nodiscard]] bool isDone() const { return next_ == entries_.size(); }

 private:
  struct Entry {
    std::uint32_t thread = 0;
    std::uint32_t flags = 0;
    std::uint32_t outcome = 0;
    std::uint64_t awaited = 0;
  };

  std::vector<Entry> entries_;
  std::vector<ThreadId> threads_;
  std::size_t next_ = 0;
};

}  // namespace heddle
