// Runs the compilers and the linker, be they other programs or built into Heddle, and collects what
// they print.
#pragma once

#include "base/files.hpp"
#include "base/process.hpp"

namespace heddle::compile {

// The `main` of a program that is linked into Heddle. It returns the exit code.
using Tool = std::function<int(const Command&)>;

struct Finished {
  bool succeeded = false;
  int signal = 0;      // that ended it, if one did
  std::string output;  // standard output and standard error together
};

// Starts at once, so that the caller can work meanwhile. One that is dropped unfinished is killed.
class Process {
 public:
  // With a `tool`, that runs in place of the program that the command names. Throws BuildError.
  explicit Process(const Command& command, const Tool& tool = {});

  Finished wait();

 private:
  Descriptor output_;
  Subprocess child_;
};

// A `tool` runs in this very process, which saves a millisecond or two.
[[nodiscard]] Finished run(const Command& command, const Tool& tool = {});

// With this process's standard streams. Returns whether it succeeded.
[[nodiscard]] bool runInFront(const Command& command, const Tool& tool = {});

// A spelling of the path that no tool takes for an option or a response file.
[[nodiscard]] std::string asArgument(const std::filesystem::path& path);

}  // namespace heddle::compile
