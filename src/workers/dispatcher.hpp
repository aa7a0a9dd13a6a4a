// Shares out the work queue among the workers, by work stealing. An idle worker gets a *lease* of
// the earliest items that are available. When there are none, a busy worker is asked to hand back
// what it has not done.
#pragma once

#include "workers/work_queue.hpp"
#include "workers/worker.hpp"
#include "workers/worker_pool.hpp"

namespace heddle::workers {

struct Statistics {
  std::uint64_t leases = 0;
  std::uint64_t items = 0;   // works begun
  std::uint64_t steals = 0;  // requests to hand work back
  std::uint64_t deaths = 0;
  std::uint64_t bytes = 0;            // of all messages
  double ownSeconds = 0;              // processor time of leases in the coordinator's process
  std::vector<double> workerSeconds;  // and in each worker
};

class Dispatcher {
 public:
  Dispatcher(Knowledge& program, WorkQueue& queue, Worker& own, WorkerPool& pool)
      : program_(program), queue_(queue), own_(own), pool_(pool) {}

  // Disowns the leases that are out, so that their reports are ignored. Call it before the queue is
  // reset.
  void forget();
  void hire();
  [[nodiscard]] std::size_t workers() const { return assignments_.size(); }

  // Does one lease in this process, for when there are no workers. `terms` is a lease with no items
  // yet.
  void workHere(Lease terms, const std::function<bool()>& isInterrupted);
  // Hands out work, and waits up to `seconds` for one report.
  void workThere(const Lease& terms, double seconds);
  // Asks for all reports, and waits up to `seconds` for them. Unreported work stays in the queue.
  void recall(double seconds);

  // Why some work cannot be done, if so.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }
  // Whether a worker has reported that it has reached its own cap.
  [[nodiscard]] bool isOutOfMemory() const { return isOutOfMemory_; }
  [[nodiscard]] const Statistics& statistics() const { return statistics_; }

 private:
  struct Assignment {
    bool isBusy = false;
    bool isRecalled = false;
    std::uint64_t number = 0;
    WorkQueue::Batch batch;  // empty once forgotten
  };

  void deal(const Lease& terms);
  void steal();
  void interrupt(std::size_t worker);
  void collect(double seconds);
  void settle(const WorkQueue::Batch& batch, Report report);

  Knowledge& program_;
  WorkQueue& queue_;
  Worker& own_;
  WorkerPool& pool_;
  std::vector<Assignment> assignments_;
  std::string trouble_;
  bool isOutOfMemory_ = false;
  Statistics statistics_;
};

}  // namespace heddle::workers
