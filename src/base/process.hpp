// The one way to start, await and end other processes. No shell is involved.
#pragma once

#include <sys/types.h>

#include <csignal>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace heddle {

// A program, then its arguments. A program without a slash is looked up in PATH.
using Command = std::vector<std::string>;

// A child's standard streams. Each is one of the parent's descriptors, or one of the constants.
struct Streams {
  static constexpr int kInherited = -1;
  static constexpr int kNull = -2;  // /dev/null

  int input = kInherited;
  int output = kInherited;
  int errors = kInherited;

  // No input, and both outputs go to `file`.
  [[nodiscard]] static Streams capturedIn(int file) { return {kNull, file, file}; }
};

struct ExitStatus {
  int code = -1;   // if it exited
  int signal = 0;  // if one ended it
  double processorSeconds = 0;

  [[nodiscard]] bool succeeded() const { return code == 0; }
};

// Owns a child process: one that is dropped while it runs is killed.
class Subprocess {
 public:
  Subprocess() = default;
  Subprocess(Subprocess&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Subprocess& operator=(Subprocess other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Subprocess() { kill(); }

  // Runs a program, with no signal blocked. Throws std::system_error, with a message for the user.
  [[nodiscard]] static Subprocess spawn(const Command& command, Streams streams = {},
                                        bool inheritsEnvironment = true);
  // Runs `body` in a copy of this process, which exits with its result and runs no exit handlers.
  // If the parent dies first, the child gets `signalIfOrphaned`. An exception that leaves `body`
  // aborts the child. Throws std::system_error.
  [[nodiscard]] static Subprocess fork(const std::function<int()>& body, Streams streams = {},
                                       int signalIfOrphaned = SIGKILL);

  // 0 unless there is a child that has not been awaited.
  [[nodiscard]] pid_t id() const { return id_; }
  ExitStatus wait();
  // Sends SIGKILL and waits.
  ExitStatus kill();

 private:
  explicit Subprocess(pid_t id) : id_(id) {}

  pid_t id_ = 0;
};

// Both turn this process into another program, or throw as `spawn` does. The second takes a path,
// and arguments from argv[0].
[[noreturn]] void replaceProcess(const Command& command);
[[noreturn]] void replaceProcess(const std::filesystem::path& program,
                                 const std::vector<std::string>& arguments);

// A name with a slash is a path; any other is looked up in PATH.
[[nodiscard]] std::optional<std::filesystem::path> findProgram(const std::string& name);

// Empty when it is not set.
[[nodiscard]] std::string environmentVariable(const char* name);

}  // namespace heddle
