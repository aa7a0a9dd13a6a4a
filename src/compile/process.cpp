#include "compile/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <sstream>
#include <utility>

#include "compile/error.hpp"

namespace heddle::compile {

namespace {

int reap(pid_t id) {
  int status = 0;
  while (waitpid(id, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

bool isProgram(const std::filesystem::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

// Both give the child no input and send its output to `output`, unless that is -1. They return an
// error number.
int spawn(const Command& command, int output, pid_t& id) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output >= 0) {
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  }
  std::vector<char*> arguments;
  for (const std::string& argument : command)
    arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);
  const int error = posix_spawn(&id, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

int forkTool(const Tool& tool, const Command& command, int output, pid_t& id) {
  std::fflush(nullptr);
  id = fork();
  if (id != 0) return id < 0 ? errno : 0;
  if (output >= 0) {
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
  }
  // An exception must not carry the child into its parent's code.
  [&]() noexcept { _exit(tool(command)); }();
  return 0;
}

int start(const Command& command, const Tool& tool, int output, pid_t& id) {
  return tool ? forkTool(tool, command, output, id) : spawn(command, output, id);
}

// Without its last line ends.
std::string readAll(int file) {
  std::string text;
  std::array<char, 4096> buffer{};
  while (true) {
    const ssize_t count = read(file, buffer.data(), buffer.size());
    if (count > 0) {
      text.append(buffer.data(), count);
    } else if (count == 0 || errno != EINTR) {
      return text.erase(text.find_last_not_of('\n') + 1);
    }
  }
}

[[noreturn]] void failToRun(const Command& command, int error) {
  throw BuildError(fmt::format("cannot run `{}`: {}", command.front(), std::strerror(error)));
}

}  // namespace

Process::Process(const Command& command, const Tool& tool) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) failToRun(command, errno);
  const int error = start(command, tool, ends[1], id_);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    failToRun(command, error);
  }
  output_ = ends[0];
}

Process::~Process() {
  close(output_);
  if (id_ != 0) {
    kill(id_, SIGKILL);
    reap(id_);
  }
}

Finished Process::wait() {
  Finished finished{.output = readAll(output_)};
  const int status = reap(std::exchange(id_, 0));
  finished.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  if (WIFSIGNALED(status)) {
    finished.signal = WTERMSIG(status);
    finished.output += fmt::format("\n({})", strsignal(finished.signal));
  }
  return finished;
}

Finished run(const Command& command, const Tool& tool) {
#ifdef __SANITIZE_ADDRESS__
  constexpr bool kMayLeak = false;  // as the tools do, to save time
#else
  constexpr bool kMayLeak = true;
#endif
  const int output = tool && kMayLeak ? memfd_create("output", MFD_CLOEXEC) : -1;
  if (output < 0) return Process(command, tool).wait();
  std::fflush(nullptr);
  const int savedOutput = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
  const int savedError = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  dup2(output, STDOUT_FILENO);
  dup2(output, STDERR_FILENO);
  Finished finished{.succeeded = tool(command) == 0};
  dup2(savedOutput, STDOUT_FILENO);
  dup2(savedError, STDERR_FILENO);
  lseek(output, 0, SEEK_SET);
  finished.output = readAll(output);
  for (const int file : {savedOutput, savedError, output}) close(file);
  return finished;
}

bool runInFront(const Command& command, const Tool& tool) {
  pid_t id = 0;
  if (const int error = start(command, tool, -1, id)) failToRun(command, error);
  const int status = reap(id);
  if (WIFSIGNALED(status)) {
    throw BuildError(fmt::format("`{}` failed: {}", command.front(), strsignal(WTERMSIG(status))));
  }
  return WEXITSTATUS(status) == 0;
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

std::string asArgument(const std::filesystem::path& path) {
  const std::string& text = path.native();
  return text.starts_with('-') || text.starts_with('@') ? "./" + text : text;
}

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

}  // namespace heddle::compile
