// Checks each `loom::model` that start-up calls, and then lets the call return or panic.
//
// loom runs its iterations one after another, so tests collect outcomes in memory that outlives
// them. A search needs the same start for each run. So a model is first explored from the memory
// at the call. Then each execution that changed carried memory is found again, in turn, and its
// memory becomes the start of the next.
#pragma once

#include <functional>

#include "modes/loom/carried.hpp"
#include "modes/loom/observer.hpp"
#include "modes/replay/checkpoints.hpp"

namespace heddle::runtime::loom {

class ModelChecker {
 public:
  ModelChecker(CheckedProgram& program, Reporter& reporter, Checkpoint& checkpoint,
               std::function<double()> timeLeft)
      : program_(program),
        reporter_(reporter),
        checkpoint_(checkpoint),
        timeLeft_(std::move(timeLeft)) {}

  // Returns true when start-up has ended, and false if the whole check has ended within a model.
  [[nodiscard]] bool checkModels();
  // After start-up's own fault is reported. If that is only a model's panic, the model's failure
  // takes its place. Returns what a checkpoint needs of the bug, if there is one.
  [[nodiscard]] std::optional<workers::Halt> traceToModel();
  // Adds the models' share to the result of the rest.
  [[nodiscard]] SearchResult conclude(SearchResult result);

 private:
  enum class End : std::uint8_t { Exhausted, Stopped, Failed, Fatal, Restart };

  // It became a panic of the call, which the test may catch.
  struct Failure {
    std::string panic;
    std::optional<report::Finding> finding;  // none for a bound
    std::string bound;
    CallStack caller;
    Point point;
    workers::Halt halt;
    bool isReplayed = false;
    bool losesChanges = false;  // to carried memory
  };

  End search(const Observer::Visit& visit, const std::function<void()>& restart);
  [[nodiscard]] SearchOptions options() const;
  bool replay();
  End settleHalt(const Observer& observer, Graph& graph);
  void describe(const Observer& observer, Failure& failure);
  End explore(std::vector<Signature>& changing);
  End carry(std::vector<Signature> changing);
  void cutShort(const std::string& message);

  CheckedProgram& program_;
  Reporter& reporter_;
  Checkpoint& checkpoint_;
  std::function<double()> timeLeft_;
  // Refinements name addresses, which differ from one search to the next. So each learns its own.
  std::string firstRefinements_;
  SearchResult latest_;
  SearchResult total_;
  std::uint64_t runs_ = 0;  // of the latest exploration
  bool hasChecked_ = false;
  bool wasCutShort_ = false;
  std::vector<Failure> failures_;
};

}  // namespace heddle::runtime::loom
