#include "base/memory_cap.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <sstream>

#include "base/files.hpp"

namespace heddle {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kUnlimited = UINT64_MAX;
constexpr std::chrono::milliseconds kLeastInterval{10};
constexpr std::chrono::milliseconds kMostInterval{250};
constexpr int kIntervalPerCost = 100;  // so measuring takes about a hundredth of the time at most

// The first number after `label`. A missing file, a missing label and a cgroup's "max" give none.
std::uint64_t numberAfter(std::string_view label, std::string_view text, std::uint64_t otherwise) {
  const std::size_t at = text.find(label);
  if (at == std::string_view::npos) return otherwise;
  text.remove_prefix(std::min(text.find_first_not_of(' ', at + label.size()), text.size()));
  std::from_chars(text.begin(), text.end(), otherwise);
  return otherwise;
}

// A limit on any enclosing group counts too. In a container, the group's own folder may be mounted
// as the top one, which this also reaches.
std::uint64_t tightestLimit(const fs::path& mount, fs::path group, const char* file) {
  std::uint64_t bytes = kUnlimited;
  for (group = group.relative_path();; group = group.parent_path()) {
    bytes = std::min(bytes, numberAfter("", readFile(mount / group / file), kUnlimited));
    if (group.empty()) return bytes;
  }
}

// Each line of /proc/self/cgroup is ID:CONTROLLERS:PATH. That of version 2 names no controller.
std::uint64_t controlGroupLimit(const fs::path& root) {
  const fs::path mount = root / "sys/fs/cgroup";
  std::uint64_t bytes = kUnlimited;
  std::istringstream lines(readFile(root / "proc/self/cgroup"));
  for (std::string id, controllers, group; std::getline(lines, id, ':') &&
                                           std::getline(lines, controllers, ':') &&
                                           std::getline(lines, group);) {
    if (controllers.empty()) {
      bytes = std::min({bytes, tightestLimit(mount, group, "memory.max"),
                        tightestLimit(mount, group, "memory.high")});
    } else if (controllers.find("memory") != std::string::npos) {
      bytes = std::min(bytes, tightestLimit(mount / "memory", group, "memory.limit_in_bytes"));
    }
  }
  return bytes;
}

// The start of a file about a process's main thread. Nothing here allocates, for the sake of signal
// handlers. A process that has gone gives no text.
class ProcessFile {
 public:
  ProcessFile(pid_t process, std::string_view name) {
    char* end = buffer_.data();
    for (const std::string_view folder : {"/proc/", "/task/"}) {
      end = std::to_chars(std::ranges::copy(folder, end).out, &buffer_.back(), process).ptr;
    }
    *end++ = '/';
    *std::ranges::copy(name, end).out = '\0';
    const Descriptor file(open(buffer_.data(), O_RDONLY | O_CLOEXEC));
    for (ssize_t count = 0;
         (count = read(file.number(), buffer_.data() + size_, buffer_.size() - size_)) > 0;) {
      size_ += count;
    }
  }

  [[nodiscard]] std::string_view text() const { return {buffer_.data(), size_}; }

 private:
  std::array<char, 8448> buffer_;  // holds the ids of 1,024 children
  std::size_t size_ = 0;
};

// A page that several processes share counts in full for each.
std::uint64_t residentBytesOf(pid_t process) {
  return numberAfter(" ", ProcessFile(process, "statm").text(), 0) * getpagesize();
}

// A shared page is divided among its processes. The kernel walks the page tables, so this is slow.
std::uint64_t proportionalBytesOf(pid_t process) {
  const std::uint64_t kiB = numberAfter("\nPss:", ProcessFile(process, "smaps_rollup").text(), 0);
  return kiB != 0 ? kiB << 10 : residentBytesOf(process);
}

std::uint64_t sumOverTree(pid_t process, std::uint64_t (*measure)(pid_t)) {
  std::uint64_t bytes = measure(process);
  const ProcessFile children(process, "children");
  const std::string_view text = children.text();
  for (const char* at = text.begin(); at < text.end(); at++) {
    pid_t child = 0;
    at = std::from_chars(at, text.end(), child).ptr;
    if (child != 0 && at < text.end()) bytes += sumOverTree(child, measure);
  }
  return bytes;
}

// Forked workers share most of their pages, so the quick measure is only an upper bound.
bool treeExceeds(pid_t process, std::uint64_t mostMiB) {
  return sumOverTree(process, residentBytesOf) >> 20 >= mostMiB &&
         sumOverTree(process, proportionalBytesOf) >> 20 >= mostMiB;
}

std::uint64_t defaultAtFirstUse() {
  static const std::uint64_t kMiB = defaultMemoryMiB();
  return kMiB;
}

}  // namespace

std::uint64_t defaultMemoryMiB(const fs::path& root) {
  const std::string machine = readFile(root / "proc/meminfo");
  const std::uint64_t totalKiB =
      numberAfter("MemTotal:", machine, sysconf(_SC_PHYS_PAGES) * (getpagesize() >> 10));
  const std::uint64_t availableKiB = numberAfter("MemAvailable:", machine, totalKiB);
  const std::uint64_t kiB =
      std::min({totalKiB / 2, (controlGroupLimit(root) >> 10) / 2, availableKiB / 4 * 3});
  return std::max<std::uint64_t>(kiB >> 10, 1);
}

std::uint64_t residentBytes() { return residentBytesOf(getpid()); }

MemoryCap::MemoryCap(std::uint64_t mostMiB)
    : mostMiB_(mostMiB != 0 ? mostMiB : defaultAtFirstUse()) {}

void MemoryCap::shareUnder(pid_t owner, unsigned checks) {
  owner_ = owner;
  checks_ = std::max(checks, 1U);
}

bool MemoryCap::isReached() {
  const auto start = std::chrono::steady_clock::now();
  if (isReached_ || start < nextMeasurement_) return isReached_;
  const int savedError = errno;
  isReached_ =
      treeExceeds(getpid(), mostMiB_ / checks_) && (owner_ == 0 || treeExceeds(owner_, mostMiB_));
  errno = savedError;
  const auto cost = std::chrono::steady_clock::now() - start;
  // A loaded machine makes the cost look high, and must not put off the next measurement for long.
  nextMeasurement_ = start + std::clamp<std::chrono::nanoseconds>(kIntervalPerCost * cost,
                                                                  kLeastInterval, kMostInterval);
  return isReached_;
}

std::string MemoryCap::describe() const {
  return std::string(owner_ != 0 ? "the tests together reached their" : "the search reached its") +
         " memory limit of " + std::to_string(mostMiB_) + " MiB (--max-memory)";
}

}  // namespace heddle
