// What the coordinator of a search and its workers say to each other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "explore/search.hpp"
#include "explore/subtree.hpp"

namespace heddle::workers {

// What a program's runs may teach the process, and other processes must then know too. Each string
// is opaque to the workers.
class Knowledge {
 public:
  virtual ~Knowledge() = default;
  // A refinement changes which events the program makes, as when a reduction proves not to apply.
  // So a run that learns one halts, and the search restarts.
  [[nodiscard]] virtual std::string refinements() const { return {}; }
  virtual void setRefinements(const std::string& /*refinements*/) {}
  // What only accumulates, such as assumptions. Adding the same again must change nothing.
  [[nodiscard]] virtual std::string notes() const { return {}; }
  virtual void addNotes(const std::string& /*notes*/) {}
  // Why the latest run halted.
  [[nodiscard]] virtual std::string haltReason() const { return {}; }
  // Restores what a child process does not inherit.
  virtual void afterFork() {}
};

class SharedProgram : public Program, public Knowledge {};

// Tally and Work are stored in files, so their members must not change; see base/bytes.hpp.
struct Tally {
  std::uint64_t executions = 0;
  std::uint64_t blocked = 0;
  std::uint64_t pruned = 0;   // branches beyond the bound on preemptions
  std::uint64_t samples = 0;  // of the runs, those that were random

  [[nodiscard]] std::uint64_t runs() const { return executions + blocked; }
  Tally& operator+=(const Tally& other) {
    executions += other.executions;
    blocked += other.blocked;
    pruned += other.pruned;
    samples += other.samples;
    return *this;
  }
};

// A subtree, or else a range of samples.
struct Work {
  Subtree subtree;
  std::uint64_t firstSample = 0;
  std::uint64_t samples = 0;
};

struct Halt {
  Subtree graph;
  std::string refinements;  // with any that the run learnt
  std::string reason;
};

// A worker does these in order, until its time is up or it is interrupted.
struct Lease {
  std::vector<Work> works;
  std::string refinements;
  std::string notes;
  double seconds = 0;
  std::uint64_t mostExecutions = 0;  // 0: any number
};

// A worker's answer to a lease. Work counts only once it is reported, so the lease of a worker that
// dies can simply be given to another.
struct Report {
  std::vector<Tally> tallies;  // of each work that it began; all but the last are finished
  std::vector<Work> rest;      // of the last
  std::optional<Halt> halt;    // in the last
  bool isMismatched = false;   // the program did not repeat the events of the last
  std::string notes;
  double processorSeconds = 0;
  bool isOutOfMemory = false;
};

}  // namespace heddle::workers
