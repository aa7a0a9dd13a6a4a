#include "cli/supervisor.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <system_error>

namespace heddle::cli {
namespace {

bool isIgnored(int signal) {
  struct sigaction action{};
  return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

bool hasEnded(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
         info.si_pid != 0;
}

}  // namespace

Supervisor::Supervisor() {
  std::signal(SIGCHLD, SIG_DFL);  // if it came to us ignored, no child could be awaited
  sigemptyset(&held_);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGTSTP, SIGCHLD}) {
    if (!isIgnored(signal)) sigaddset(&held_, signal);
  }
  sigprocmask(SIG_BLOCK, &held_, &previousMask_);

  const std::string variable = environmentVariable("TMPDIR");
  const std::string parent = variable.empty() ? "/tmp" : variable;
  std::string name = std::filesystem::absolute(parent) / "heddle-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    const int cause = errno;
    sigprocmask(SIG_SETMASK, &previousMask_, nullptr);
    throw std::system_error(cause, std::generic_category(),
                            "cannot make a temporary folder in `" + parent + "` (set TMPDIR)");
  }
  scratch_ = name;
}

Supervisor::~Supervisor() {
  std::error_code ignored;
  std::filesystem::remove_all(scratch_, ignored);
  if (interruption_ != 0) std::raise(interruption_);
  sigprocmask(SIG_SETMASK, &previousMask_, nullptr);
}

ExitStatus Supervisor::run(const std::function<int()>& job) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // so that the job's orphans can be awaited too
  Subprocess child = Subprocess::fork(
      [&] {
        // A process group of its own lets one signal reach the compilers that the job starts.
        setpgid(0, 0);
        std::signal(SIGTTOU, SIG_IGN);  // the group is in the background, yet prints the report
        sigprocmask(SIG_SETMASK, &previousMask_, nullptr);
        return job();
      },
      {.input = Streams::kNull});
  const pid_t group = child.id();
  setpgid(group, group);  // whichever of the two processes gets here first
  awaitEnd(group);

  // The child is not yet reaped, so its number still names this group and no other.
  kill(-group, SIGKILL);
  const ExitStatus status = child.wait();
  while (waitpid(-group, nullptr, 0) > 0) {
  }
  // The reader of the report went away, as `head` does.
  if (status.signal == SIGPIPE) interruption_ = SIGPIPE;
  return status;
}

void Supervisor::awaitEnd(pid_t child) {
  std::chrono::steady_clock::time_point interruptedAt;
  while (!hasEnded(child)) {
    const int signal = sigwaitinfo(&held_, nullptr);
    if (signal == SIGTSTP) {
      kill(-child, SIGSTOP);
      std::raise(SIGSTOP);
      kill(-child, SIGCONT);
    } else if (signal > 0 && signal != SIGCHLD) {
      // Launchers and `timeout` send one signal both to a process and to its group.
      const auto now = std::chrono::steady_clock::now();
      if (interruption_ == 0) interruptedAt = now;
      interruption_ = signal;
      if (!letsJobFinish_ || (signal != SIGINT && signal != SIGTERM) ||
          now - interruptedAt > std::chrono::seconds(1)) {
        return;
      }
      kill(child, signal);
    }
  }
}

}  // namespace heddle::cli
