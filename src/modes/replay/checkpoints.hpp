// Saving a failing execution, and making it again in this or another process.
#pragma once

#include <optional>

#include "diagnostics/reporter.hpp"
#include "runtime/core/checked_program.hpp"
#include "workers/saved_file.hpp"

namespace heddle::runtime {

// Before the program can change its arguments.
void noteArguments(int argc, char** argv);
[[nodiscard]] const std::vector<std::string>& programArguments();
[[nodiscard]] workers::Origin currentOrigin(workers::SavedFile::Kind kind);
[[nodiscard]] std::string runtimeLibraryPath();

enum class Reproduction : std::uint8_t { Reported, Learnt, Missed };
// Runs a graph that has halted before, and reports its fault.
[[nodiscard]] Reproduction reproduce(CheckedProgram& program, const Subtree& graph);

class Checkpoint {
 public:
  // Reads the file if the settings ask for a replay. Throws FileError if it must be of this check
  // and is not.
  Checkpoint(CheckedProgram& program, Reporter& reporter);

  // Returns whether it has reported the saved failure. If not, the search must be made.
  [[nodiscard]] bool replay();
  // For a search that replays the failure itself. Null if there is none to replay.
  [[nodiscard]] const workers::SearchState* saved() const {
    return fit_ == Fit::Exact ? &saved_->state : nullptr;
  }
  void noteReplayed() { hasReplayed_ = true; }
  // Once the findings are complete. `halt` is that of a bug, if a run has found one.
  void settle(const std::optional<workers::Halt>& halt);

 private:
  // A saved execution's refinements and stacks hold addresses, so it fits only the code that saved
  // it. Another runtime may still make other events of that code.
  enum class Fit : std::uint8_t { None, OtherRuntime, Exact };

  void open();
  [[nodiscard]] bool reproduceSaved();
  [[nodiscard]] bool recursInChild();
  void giveUpReplay(const std::string& cause);
  void checkPremises();

  CheckedProgram& program_;
  Reporter& reporter_;
  std::optional<workers::SavedFile> saved_;
  Fit fit_ = Fit::None;
  std::string misfit_;  // why it is not exact
  bool hasReplayed_ = false;
};

}  // namespace heddle::runtime
