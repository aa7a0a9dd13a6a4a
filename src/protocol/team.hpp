// One search over the threads of this process, which is what observers need.
#pragma once

#include <heddle/protocol/explore.hpp>

#include "protocol/search.hpp"
#include "report/result.hpp"

namespace heddle::protocol {

struct Conclusion {
  enum class End : std::uint8_t { Finished, Halted, TimedOut, Bounded };

  End end = End::Finished;
  Summary summary;
  std::vector<report::Finding> findings;  // one for each of its failures
};

// Gathers what the threads find.
class FailureList {
 public:
  void listenTo(Search& search);
  void addTrouble(const Problem& problem);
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

// Throws what `explore` does.
[[nodiscard]] Conclusion exploreInThreads(const detail::Builder& build, const Config& config,
                                          ObserverList& observers, std::uint32_t maxEvents = 0);

}  // namespace heddle::protocol
