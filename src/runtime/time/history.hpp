// The constraints that some entries of the timeline put on the readings, and their solutions.
#pragma once

#include <unordered_map>

#include "runtime/time/solver.hpp"
#include "runtime/time/timeline.hpp"

namespace heddle::runtime::time {

// One way in which time may have passed.
struct Timing {
  std::unordered_map<Term, std::int64_t> values;     // of variables; 0 if absent
  std::unordered_map<EntryId, std::int64_t> clocks;  // the least time after each entry

  [[nodiscard]] Wide valueOf(Term term) const;
  [[nodiscard]] bool outlastsAll() const;
  [[nodiscard]] std::int64_t clockAt(EntryId id) const { return id != 0 ? clocks.at(id) : 0; }
};

// It owns memory, so it must not be kept across an event.
class History {
 public:
  // All that can be reached from these entries.
  explicit History(std::span<const EntryId> ends);
  explicit History(EntryId end) : History(std::span(&end, 1)) {}

  [[nodiscard]] const std::vector<EntryId>& entries() const { return entries_; }
  // Leaves out one thread's decisions from this entry on.
  void forgetDecisions(ThreadId thread, EntryId from);

  // The timing in which each reading is as early as it can be, if there is one.
  [[nodiscard]] Solution::Kind findEarliest(Timing& timing) const;
  // Whether the test can hold too. The history must have `earliest` as a timing.
  [[nodiscard]] Solution::Kind allows(Term test, const Timing& earliest) const;

  // Raises the readings of `timing` as far as sleeps and the order of entries demand.
  void propagate(Timing& timing) const;
  // All constraints on the readings that its own tests or these terms mention.
  [[nodiscard]] Possibilities describe(std::span<const Term> terms) const;

 private:
  [[nodiscard]] bool raise(Timing& timing, Term extra) const;

  std::vector<EntryId> entries_;  // in order
  std::vector<Term> tests_;
  std::uint64_t hash_ = 0;
};

}  // namespace heddle::runtime::time
