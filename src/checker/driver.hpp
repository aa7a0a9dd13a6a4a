// The search of a compiled program, with its restarts, workers, resume file and shard.
#pragma once

#include <limits>

#include "modes/loom/model_checker.hpp"
#include "modes/replay/checkpoints.hpp"
#include "workers/cluster.hpp"
#include "workers/resume_file.hpp"

namespace heddle::runtime {

class Driver {
 public:
  // Before start-up. Throws std::runtime_error for a file that does not fit.
  Driver(CheckedProgram& program, Reporter& reporter);

  // After start-up. In a rank that only works for another, this ends the process.
  // The result is Exhausted only if every execution has been seen. Otherwise the reporter has the
  // fault or the reasons.
  [[nodiscard]] SearchResult run();
  // Once the result is printed.
  void cleanUp();

 private:
  [[nodiscard]] double timeLeft();
  [[nodiscard]] SearchResult runAfterStartUp();
  [[nodiscard]] SearchResult reportStartUpFault();
  [[nodiscard]] SearchResult search(workers::WorkerPool* pool);
  [[nodiscard]] bool reportHalt(const workers::Outcome& outcome);
  [[nodiscard]] bool reportEnd(const workers::Outcome& outcome);
  void reportEstimate(const workers::Outcome& outcome);
  void reportShard(const workers::SearchState& state, bool isFinished);

  CheckedProgram& program_;
  Reporter& reporter_;
  Checkpoint checkpoint_;
  double start_;
  double endOfOpenSearch_ = std::numeric_limits<double>::infinity();
  loom::ModelChecker models_;
  workers::ResumeFile resumeFile_;
};

// A run has been discarded for failing one of the program's own assumptions.
void noteFailedAssumption();

}  // namespace heddle::runtime
