#include "base/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <sstream>
#include <system_error>

namespace heddle {
namespace {

constexpr const char* kNullDevice = "/dev/null";

[[noreturn]] void failToRun(const char* program, int error) {
  throw std::system_error(error, std::generic_category(),
                          std::string("cannot run `") + program + "`");
}

// As exec takes them. They point into `words`.
std::vector<char*> pointersTo(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// Each source with the stream that it replaces. Input comes last, since a parent that has no input
// may hold an output's source as descriptor 0.
std::array<std::pair<int, int>, 3> redirectionsOf(Streams streams) {
  return {{{streams.output, STDOUT_FILENO},
           {streams.errors, STDERR_FILENO},
           {streams.input, STDIN_FILENO}}};
}

void redirect(Streams streams) {
  for (const auto& [source, stream] : redirectionsOf(streams)) {
    if (source >= 0) dup2(source, stream);
    if (source != Streams::kNull) continue;
    const int null = open(kNullDevice, O_RDWR);
    if (null == stream) continue;
    dup2(null, stream);
    close(null);
  }
}

// A process inherits an ignored SIGCHLD, and the kernel then discards each child's status and may
// reuse its id at once.
void keepChildrenAwaitable() {
  struct sigaction action{};
  sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

double secondsOf(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

bool isProgram(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

}  // namespace

Subprocess Subprocess::spawn(const Command& command, Streams streams, bool inheritsEnvironment) {
  keepChildrenAwaitable();
  const std::vector<char*> arguments = pointersTo(command);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto& [source, stream] : redirectionsOf(streams)) {
    if (source >= 0) posix_spawn_file_actions_adddup2(&actions, source, stream);
    if (source == Streams::kNull)
      posix_spawn_file_actions_addopen(&actions, stream, kNullDevice, O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

  pid_t id = 0;
  const int error =
      posix_spawnp(&id, command.front().c_str(), &actions, &attributes, arguments.data(),
                   inheritsEnvironment ? environ : pointersTo({}).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) failToRun(command.front().c_str(), error);
  return Subprocess(id);
}

Subprocess Subprocess::fork(const std::function<int()>& body, Streams streams,
                            int signalIfOrphaned) {
  keepChildrenAwaitable();
  std::fflush(nullptr);  // or both processes would write what is buffered
  const pid_t parent = getpid();
  const pid_t id = ::fork();
  if (id < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (id > 0) return Subprocess(id);

  prctl(PR_SET_PDEATHSIG, signalIfOrphaned);
  if (getppid() != parent) _exit(EXIT_FAILURE);  // the parent died before that call
  redirect(streams);
  // An exception must not carry the child into its parent's code.
  _exit([&]() noexcept { return body(); }());
}

ExitStatus Subprocess::wait() {
  int status = 0;
  rusage usage{};
  const pid_t id = std::exchange(id_, 0);
  if (id == 0 || TEMP_FAILURE_RETRY(wait4(id, &status, 0, &usage)) != id) return {};
  return {.code = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
          .signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
          .processorSeconds = secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime)};
}

ExitStatus Subprocess::kill() {
  if (id_ != 0) ::kill(id_, SIGKILL);
  return wait();
}

void replaceProcess(const Command& command) {
  const std::vector<char*> pointers = pointersTo(command);
  execvp(command.at(0).c_str(), pointers.data());
  failToRun(command.front().c_str(), errno);
}

void replaceProcess(const std::filesystem::path& program,
                    const std::vector<std::string>& arguments) {
  const std::vector<char*> pointers = pointersTo(arguments);
  execv(program.c_str(), pointers.data());
  failToRun(program.c_str(), errno);
}

std::optional<std::filesystem::path> findProgram(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    return isProgram(name) ? std::optional<std::filesystem::path>(name) : std::nullopt;
  }
  std::istringstream folders(environmentVariable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path path = std::filesystem::path(folder.empty() ? "." : folder) / name;
    if (isProgram(path)) return path;
  }
  return std::nullopt;
}

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace heddle
