// Carries out leases, in the coordinator's own process or in another.
#pragma once

#include <functional>

#include "workers/engine.hpp"
#include "workers/worker_pool.hpp"

namespace heddle::workers {

class Worker {
 public:
  Worker(std::unique_ptr<Engine> engine, std::uint64_t seed);
  Worker(SharedProgram& program, const SearchOptions& options, std::uint64_t seed)
      : Worker(makeMemoryEngine(program, options), seed) {}

  // Leaves the lease's refinements and notes, and the report's notes, to the caller.
  [[nodiscard]] Report work(const Lease& lease, const std::function<bool()>& isInterrupted);
  // Makes just the first run of the subtree, whatever the time.
  [[nodiscard]] Report expand(const Subtree& subtree);
  // Until it is dismissed.
  void serve(Link& link);

  [[nodiscard]] Knowledge& knowledge() { return program_; }
  [[nodiscard]] Explorer& search() { return search_; }
  [[nodiscard]] Halt describeHalt(bool isSample = false);
  // Of the latest halt. It is valid until the next run.
  [[nodiscard]] Graph* haltedGraph() const { return engine_->haltedGraph(); }

 private:
  [[nodiscard]] bool enter(const Subtree& subtree, Report& report);
  void leave(Report& report);
  void explore(const Subtree& subtree, Report& report);
  void sample(const Work& work, const std::function<bool()>& mustStop, Report& report);

  std::unique_ptr<Engine> engine_;
  Knowledge& program_;
  Explorer& search_;
  std::uint64_t seed_;
};

}  // namespace heddle::workers
