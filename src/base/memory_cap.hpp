// Keeps a check from growing until the kernel kills it, or kills something else.
//
// The cap is on resident memory, since the runtime reserves terabytes of address space that it
// never touches. The kernel has no such limit for an unprivileged process, so searches ask from
// time to time, and stop by themselves. The default leaves room for what grows between two
// questions.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

namespace heddle {

// Half of the machine's memory or of the tightest limit among this process's control groups, and at
// most three quarters of what is available. `root` holds the `proc` and `sys` to read.
[[nodiscard]] std::uint64_t defaultMemoryMiB(const std::filesystem::path& root = "/");

// Of this process alone.
[[nodiscard]] std::uint64_t residentBytes();

// One cap for the calling process and all its descendants.
class MemoryCap {
 public:
  // 0 stands for defaultMemoryMiB().
  explicit MemoryCap(std::uint64_t mostMiB);

  // Makes the cap one for all descendants of `owner`, which runs up to `checks` checks at once. A
  // check may then use what the others leave, and is never stopped within an equal share.
  void shareUnder(pid_t owner, unsigned checks);

  [[nodiscard]] std::uint64_t mostMiB() const { return mostMiB_; }
  // Cheap enough for a loop, since it measures only now and then. Once true, it stays true. It is
  // safe in a signal handler.
  [[nodiscard]] bool isReached();
  // The cause, for a verdict of `incomplete`.
  [[nodiscard]] std::string describe() const;

 private:
  std::uint64_t mostMiB_;
  pid_t owner_ = 0;
  unsigned checks_ = 1;
  std::chrono::steady_clock::time_point nextMeasurement_;
  bool isReached_ = false;
};

}  // namespace heddle
