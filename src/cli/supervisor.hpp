// Runs a job that makes processes and files, and sees that none of them outlives the command.
#pragma once

#include <csignal>
#include <filesystem>
#include <functional>

#include "base/process.hpp"

namespace heddle::cli {

// While one exists, a signal that would end this process is held back. It takes effect in the
// destructor, after the job's processes and the scratch folder are gone.
class Supervisor {
 public:
  // Throws std::system_error if the folder cannot be made.
  Supervisor();
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  [[nodiscard]] const std::filesystem::path& scratch() const { return scratch_; }

  // Runs `job` in a child process that has no input. The job returns an exit code or calls exec,
  // and does not throw.
  [[nodiscard]] ExitStatus run(const std::function<int()>& job);
  // The first SIGINT or SIGTERM is then passed to the job, which may save its work before it ends.
  void letJobFinish() { letsJobFinish_ = true; }
  [[nodiscard]] bool wasInterrupted() const { return interruption_ != 0; }

 private:
  void awaitEnd(pid_t child);

  sigset_t held_{};
  sigset_t previousMask_{};
  int interruption_ = 0;
  bool letsJobFinish_ = false;
  std::filesystem::path scratch_;
};

}  // namespace heddle::cli
