// Gathers the failures and counts of one or more searches into a `Summary`.
#pragma once

#include <heddle/protocol/explore.hpp>
#include <mutex>

#include "protocol/search.hpp"
#include "report/result.hpp"

namespace heddle::protocol {

struct Conclusion {
  enum class End : std::uint8_t { Finished, Halted, TimedOut, Bounded, OutOfMemory };

  End end = End::Finished;
  Summary summary;
  std::vector<report::Finding> findings;  // one for each of its failures
};

// The searches that it listens to may run in different threads.
class FailureList {
 public:
  void listenTo(Search& search);
  void addTrouble(const Problem& problem);
  [[nodiscard]] bool hasTrouble() const { return hasTrouble_; }
  // Adds the search's counts, and its trouble.
  void settle(Search& search);
  [[nodiscard]] Conclusion conclude(Conclusion::End end);

 private:
  void add(const Problem& problem, Search* search);

  std::mutex mutex_;
  Conclusion conclusion_;
  bool wasCut_ = false;
  bool hasTrouble_ = false;
};

// One line.
[[nodiscard]] std::string describeCounts(const Summary& summary);

}  // namespace heddle::protocol
