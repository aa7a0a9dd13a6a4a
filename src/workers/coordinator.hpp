// One search from start to end: its workers, its limits, its saving and its fallback to sampling.
//
// It begins in this process alone, so that a small search pays for none of that.
#pragma once

#include <memory>

#include "base/memory_cap.hpp"
#include "explore/estimate.hpp"
#include "options/settings.hpp"
#include "workers/dispatcher.hpp"
#include "workers/progress.hpp"
#include "workers/saved_file.hpp"

namespace heddle::workers {

struct Outcome {
  enum class End : std::uint8_t {
    Finished,  // all its work: the whole search, a shard's share or the samples
    Halted,
    TimedOut,
    Bounded,  // by the number of executions
    OutOfMemory,
    Interrupted,
    Troubled,
    Estimated,
  };

  End end = End::Finished;
  Tally tally;
  std::optional<Halt> halt;
  Graph* haltedGraph = nullptr;      // if the halt was this process's latest run
  std::optional<Estimate> estimate;  // of the whole
  double runsPerSecond = 0;
  std::string trouble;         // the cause of Troubled and of OutOfMemory
  bool isOutOfMemory = false;  // also when the program has halted a run for that reason
};

class Coordinator {
 public:
  // Without a `pool` it forks its own workers, as the settings allow.
  Coordinator(std::unique_ptr<Engine> engine, const Settings& settings, WorkerPool* pool = nullptr);
  Coordinator(SharedProgram& program, const Settings& settings, WorkerPool* pool = nullptr)
      : Coordinator(makeMemoryEngine(program, settings.search), settings, pool) {}

  // Has the state passed to `save` from time to time, and whenever `run` returns with work left.
  // SIGINT and SIGTERM then end the run, not the process.
  void saveWith(std::function<void(const SearchState&)> save);
  void resumeFrom(SearchState state);
  // Forgets all runs. Call it when the program has learnt a refinement.
  void restart();

  // A `timeout` of 0 is none. With `maySample`, time that cannot finish the search goes to
  // sampling.
  [[nodiscard]] Outcome run(double timeout, bool maySample);

  [[nodiscard]] SearchState state() const;
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const Statistics& statistics() const { return dispatcher_.statistics(); }
  void setSecondsAlone(double seconds) { secondsAlone_ = seconds; }

 private:
  [[nodiscard]] std::optional<Outcome> begin();
  [[nodiscard]] Outcome estimateOnly();
  [[nodiscard]] std::optional<Outcome::End> findEnd();
  [[nodiscard]] Outcome conclude(Outcome::End end);
  [[nodiscard]] Outcome haltedHere(Halt halt, const Tally& tally);
  void work();
  [[nodiscard]] std::optional<Outcome> forecast();
  void showProgress();
  [[nodiscard]] double runsPerSecond() const;

  Knowledge& program_;
  const Settings& settings_;
  Worker own_;
  std::unique_ptr<WorkerPool> forked_;
  WorkerPool& pool_;
  WorkQueue queue_;
  Dispatcher dispatcher_;
  ProgressLine progress_;
  MemoryCap memory_;
  std::function<void(const SearchState&)> save_;
  double secondsAlone_ = 0.03;

  std::string refinements_;
  bool hasBegun_ = false;
  std::uint64_t partition_ = 0;
  bool isWhole_ = false;

  // Of the current call to `run`.
  struct Session {
    double start = 0;
    double deadline = 0;
    double haltDeadline = 0;
    double nextSave = 0;
    double nextForecast = 0;
    double nextProgress = 0;
    bool maySample = false;
    bool isSampling = false;
    Tally before;
    std::optional<Estimate> estimate;
  } session_;
};

// Each reason why this outcome proves nothing, as a sentence. Empty only if the search, or the
// shard's share of it, is exhausted, or if it halted.
[[nodiscard]] std::vector<std::string> describeShortfalls(const Outcome& outcome,
                                                          const Settings& settings);

}  // namespace heddle::workers
