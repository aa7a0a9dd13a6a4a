// The work that is left, in the order in which one worker would do it, and the counts of what is
// done.
//
// An item stays in the queue while a worker has it. The worker's report replaces it by its counts
// and its remainder in one step. So at any moment the queue covers the whole search exactly once,
// and can be saved.
#pragma once

#include <deque>
#include <list>

#include "workers/work.hpp"

namespace heddle::workers {

class WorkQueue {
  struct Entry {
    Work work;
    Tally before;  // what is finished between the previous entry and this one
    std::uint32_t deaths = 0;
    bool isAfterHalt = false;
  };

 public:
  using Batch = std::vector<std::list<Entry>::iterator>;

  // Invalidates every Batch.
  void reset(std::vector<Work> works, Tally done);

  [[nodiscard]] std::size_t available() const { return available_.size(); }
  [[nodiscard]] Batch take(std::size_t count);
  [[nodiscard]] static std::vector<Work> worksOf(const Batch& batch);
  // False if the whole batch comes after a halt.
  [[nodiscard]] static bool matters(const Batch& batch);
  // Returns false, and changes nothing, if the report cannot be of this batch.
  [[nodiscard]] bool settle(const Batch& batch, Report report);
  // Returns how many workers have now died with the first of these.
  std::uint32_t giveBack(const Batch& batch);

  [[nodiscard]] bool isEmpty() const { return entries_.empty(); }
  [[nodiscard]] std::vector<Work> left() const;
  [[nodiscard]] const Tally& done() const { return done_; }

  // The earliest halt so far. Its item stays in the queue, and no later item is handed out.
  [[nodiscard]] const std::optional<Halt>& halt() const { return halt_; }
  // Whether it is the one at which a single worker would stop, and with the same counts.
  [[nodiscard]] bool isHaltFirst() const { return halt_ && haltAt_ == entries_.begin(); }
  [[nodiscard]] Tally doneAtHalt() const;

 private:
  void finish(std::list<Entry>::iterator entry, const Tally& tally);
  void noteHalt(std::list<Entry>::iterator entry, Halt halt, const Tally& tally);
  void offer(const Batch& batch);

  std::list<Entry> entries_;
  std::deque<std::list<Entry>::iterator> available_;
  Tally done_;
  std::optional<Halt> halt_;
  std::list<Entry>::iterator haltAt_;
  Tally haltTally_;
};

}  // namespace heddle::workers
