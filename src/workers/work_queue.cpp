#include "workers/work_queue.hpp"

#include <algorithm>

namespace heddle::workers {

void WorkQueue::reset(std::vector<Work> works, Tally done) {
  entries_.clear();
  available_.clear();
  halt_.reset();
  for (Work& work : works) available_.push_back(entries_.insert(entries_.end(), {std::move(work)}));
  done_ = done;
  if (!entries_.empty()) entries_.front().before = done;
}

WorkQueue::Batch WorkQueue::take(std::size_t count) {
  Batch batch;
  // Work that a worker has died with goes alone, so that the blame falls on the right one.
  while (batch.size() < count && !available_.empty() &&
         (batch.empty() || batch.front()->deaths + available_.front()->deaths == 0)) {
    batch.push_back(available_.front());
    available_.pop_front();
  }
  return batch;
}

std::vector<Work> WorkQueue::worksOf(const Batch& batch) {
  std::vector<Work> works;
  works.reserve(batch.size());
  for (const auto entry : batch) works.push_back(entry->work);
  return works;
}

bool WorkQueue::matters(const Batch& batch) {
  return std::ranges::any_of(batch, [](auto entry) { return !entry->isAfterHalt; });
}

bool WorkQueue::settle(const Batch& batch, Report report) {
  const std::size_t begun = report.tallies.size();
  if (begun == 0 || begun > batch.size() || report.isMismatched) return false;
  for (std::size_t index = 0; index + 1 < begun; index++)
    finish(batch[index], report.tallies[index]);

  const auto last = batch[begun - 1];
  Batch open;
  if (report.halt) {
    noteHalt(last, std::move(*report.halt), report.tallies.back());
  } else {
    const auto next = std::next(last);
    for (Work& work : report.rest) {
      open.push_back(entries_.insert(next, {std::move(work), {}, 0, last->isAfterHalt}));
    }
    finish(last, report.tallies.back());
  }
  open.insert(open.end(), batch.begin() + static_cast<std::ptrdiff_t>(begun), batch.end());
  offer(open);
  return true;
}

std::uint32_t WorkQueue::giveBack(const Batch& batch) {
  offer(batch);
  return ++batch.front()->deaths;
}

std::vector<Work> WorkQueue::left() const {
  std::vector<Work> works;
  works.reserve(entries_.size());
  for (const Entry& entry : entries_) works.push_back(entry.work);
  return works;
}

Tally WorkQueue::doneAtHalt() const {
  Tally tally = isHaltFirst() ? haltAt_->before : done_;
  return tally += haltTally_;
}

void WorkQueue::finish(std::list<Entry>::iterator entry, const Tally& tally) {
  done_ += tally;
  if (const auto next = std::next(entry); next != entries_.end()) {
    next->before += entry->before;
    next->before += tally;
  }
  entries_.erase(entry);
}

void WorkQueue::noteHalt(std::list<Entry>::iterator entry, Halt halt, const Tally& tally) {
  if (entry->isAfterHalt) return;
  halt_ = std::move(halt);
  haltAt_ = entry;
  haltTally_ = tally;
  for (; entry != entries_.end(); ++entry) entry->isAfterHalt = true;
  std::erase_if(available_, [](auto other) { return other->isAfterHalt; });
}

void WorkQueue::offer(const Batch& batch) {
  for (std::size_t index = batch.size(); index-- > 0;) {
    if (!batch[index]->isAfterHalt) available_.push_front(batch[index]);
  }
}

}  // namespace heddle::workers
