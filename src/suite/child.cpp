#include "suite/child.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>

#include "options/output_files.hpp"

namespace heddle::suite {
namespace {

constexpr int kCannotRun = 127;

// Returns false if more may come later.
bool readAll(int descriptor, std::string& text) {
  std::array<char, 16384> buffer{};
  for (;;) {
    const ssize_t count = read(descriptor, buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), count);
    } else if (count == 0 || errno != EINTR) {
      return count == 0 || errno != EAGAIN;
    }
  }
}

[[noreturn]] void giveUp(std::string_view verb, const std::filesystem::path& path) {
  const char* cause = std::strerror(errno);
  fmt::print(stderr, "cannot {} `{}`: {}\n", verb, path.string(), cause);
  _exit(kCannotRun);
}

std::string describeEnd(int status) {
  if (!WIFSIGNALED(status)) return fmt::format("ended with status {}", WEXITSTATUS(status));
  const int signal = WTERMSIG(status);
  return fmt::format("was ended by signal {} ({}{})", signal, strsignal(signal),
                     signal == SIGKILL ? "; memory may have run out" : "");
}

}  // namespace

void become(const Test& test, const Settings& settings) {
  std::error_code ignored;
  const std::filesystem::path executable = absolute(test.executable, ignored);
  if (!test.folder.empty() && chdir(test.folder.c_str()) != 0) giveUp("enter", test.folder);
  for (const std::string& variable : test.environment) putenv(const_cast<char*>(variable.c_str()));
  setenv(kSettingsVariable, encodeSettings(settings).c_str(), 1);
  std::vector<char*> arguments;
  arguments.reserve(test.arguments.size() + 2);
  for (const std::string& text : test.arguments)
    arguments.push_back(const_cast<char*>(text.c_str()));
  if (arguments.empty()) arguments.push_back(const_cast<char*>(executable.c_str()));
  arguments.push_back(nullptr);
  execv(executable.c_str(), arguments.data());
  giveUp("run", executable);
}

Child::Child(const Test& test, const Settings& settings, double graceSeconds) : test_(test) {
  const double timeout = test.settings.search.timeoutSeconds;
  mostSeconds_ = timeout > 0 ? timeout + graceSeconds : 0;
  start(settings);
}

Child::~Child() {
  if (id_ > 0) {
    kill(id_, SIGKILL);
    static_cast<void>(reap());
  }
  close(output_);
  close(result_);
}

void Child::start(Settings settings) {
  std::array<int, 2> ends{};
  result_ = memfd_create("heddle-result", MFD_CLOEXEC);
  if (result_ < 0 || pipe2(ends.data(), O_CLOEXEC) != 0) {
    startError_ = errno;
    return;
  }
  output_ = ends[0];
  fcntl(output_, F_SETFL, O_NONBLOCK);
  settings.format = Format::Human;
  settings.keepsPicture = settings.wantsPicture();
  options::copyReportFiles({}, settings);
  settings.receiptFile.clear();
  settings.resultFile = fmt::format("/proc/self/fd/{}", result_);

  std::fflush(nullptr);
  const pid_t parent = getpid();
  id_ = fork();
  if (id_ == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(kCannotRun);
    fcntl(result_, F_SETFD, 0);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    become(test_, settings);
  }
  if (id_ < 0) startError_ = errno;
  close(ends[1]);
}

double Child::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

std::optional<Outcome> Child::poll() {
  if (startError_ != 0) {
    return failure(fmt::format("cannot start a process: {}", std::strerror(startError_)));
  }
  if (readAll(output_, text_)) return conclude(reap());
  if (mostSeconds_ == 0 || seconds() < mostSeconds_) return std::nullopt;
  kill(id_, SIGKILL);
  static_cast<void>(reap());
  // Not `incomplete`, which --allow-incomplete lets pass: it may have been explaining a bug.
  return failure(
      fmt::format("the check was killed after {:g} s, long past its time limit", mostSeconds_));
}

int Child::reap() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  id_ = -1;
  return status;
}

Outcome Child::conclude(int status) const {
  std::string json;
  readAll(result_, json);
  std::optional<Outcome> outcome = parseOutcome(json);
  if (!outcome) {
    return failure(fmt::format("the check {} before it gave a verdict", describeEnd(status)));
  }
  outcome->report = text_;
  outcome->seconds = seconds();
  return *outcome;
}

Outcome Child::failure(const std::string& message) const {
  const std::string said = text_.empty() ? "" : "\n" + withoutColours(text_);
  Outcome outcome = errorOutcome(message + said, test_.settings.search.model);
  outcome.seconds = seconds();
  return outcome;
}

}  // namespace heddle::suite
