// The orders of a client's calls that explain what it saw, and what is wrong with the others.
#pragma once

#include "modes/lin/reference.hpp"

namespace heddle::runtime::lin {

// What an adapter's results mean.
struct Conventions {
  enum class Gives : std::uint8_t { Id, Success, Nothing };
  Gives gives = Gives::Id;  // of `delete`
  std::string whenEmpty = "-1";
  std::string whenInserted;
  std::string whenRefused = "0";
};

// Where the interface leaves them open, they are found by trying the calls on a new structure.
[[nodiscard]] Conventions findConventions(const Plan& plan, Program& program,
                                          const Reference::Approach& approach);

struct DeadEnd {
  Sequence sequence;  // up to the call that it fails at
  std::string reason;
  bool differs = false;       // from the reference; otherwise the reference is at fault
  bool isInContents = false;  // it is the final contents that differ, and not a result
};

struct Explanations {
  std::vector<Sequence> sequences;  // with the set-up
  std::vector<DeadEnd> deadEnds;
};

struct Inquiry {
  const Plan& plan;
  const Conventions& style;
  Reference& reference;
  // Then `explain` needs `seen`, and makes no use of the reference.
  bool asksOnlySpec = plan.spec == analyses::Collection::Kind::Bag;

  // The result with which this call may fail spuriously, or nothing.
  [[nodiscard]] const std::string& failureOf(std::size_t call) const;
  // The calls that take effect: all but those that may have failed spuriously.
  [[nodiscard]] Sequence effectiveCalls(const Observation& seen) const;
  // Without `seen`, the orders that explain anything.
  [[nodiscard]] Explanations explain(const Sequence& calls, const Observation* seen) const;
};

// "insert(0), delete()", without the set-up.
[[nodiscard]] std::string listCalls(const Plan& plan, const Client& client, const Sequence& calls);

}  // namespace heddle::runtime::lin
