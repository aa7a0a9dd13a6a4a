// Carries out leases, in the coordinator's own process or in another.
#pragma once

#include <functional>

#include "base/memory_cap.hpp"
#include "workers/engine.hpp"
#include "workers/worker_pool.hpp"

namespace heddle::workers {

class Worker {
 public:
  Worker(std::unique_ptr<Engine> engine, std::uint64_t seed);
  Worker(SharedProgram& program, const SearchOptions& options, std::uint64_t seed)
      : Worker(makeMemoryEngine(program, options), seed) {}

  // The caller must have applied the lease's refinements and notes, and fills in the report's
  // notes.
  [[nodiscard]] Report work(const Lease& lease, const std::function<bool()>& isInterrupted);
  // Makes just the first run of the subtree, whatever the time.
  [[nodiscard]] Report expand(const Subtree& subtree);
  // Answers leases until it is dismissed. Give it a cap if the coordinator cannot measure this
  // process.
  void serve(Link& link, MemoryCap* memory = nullptr);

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
