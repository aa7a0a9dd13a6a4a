// Hashes, hexadecimal text, subprocesses and the memory cap.
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <map>

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/hex.hpp"
#include "base/memory_cap.hpp"
#include "base/process.hpp"

namespace heddle {
namespace {

namespace fs = std::filesystem;

// Saved files hold these values.
TEST(Hash, IsXxh3) {
  EXPECT_EQ(hashOf(""), 0x2d06800538d394c2);
  EXPECT_NE(hashOf("", 1), hashOf(""));
}

TEST(Hex, RoundTripsAndRefusesOtherText) {
  const std::string bytes("\x00\x7f\x80\xff", 4);
  EXPECT_EQ(toHex(bytes), "007f80ff");
  EXPECT_EQ(fromHex("007F80ff"), bytes);
  for (const char* text : {"abc", "0g", " 1"})
    EXPECT_THROW(static_cast<void>(fromHex(text)), MalformedBytes) << text;
}

TEST(Subprocess, GivesItsOutputAndStatusEvenIfChildSignalsWereIgnored) {
  std::signal(SIGCHLD, SIG_IGN);
  const Descriptor output = makeMemoryFile();
  const ExitStatus status = Subprocess::spawn({"sh", "-c", "cat; echo a; echo b >&2; exit 7"},
                                              Streams::capturedIn(output.number()))
                                .wait();
  EXPECT_EQ(status.code, 7);
  EXPECT_EQ(readFile(output.path()), "a\nb\n");
}

TEST(Subprocess, TellsASignalFromAnExit) {
  const ExitStatus status = Subprocess::fork([] { return raise(SIGTERM); }).wait();
  EXPECT_EQ(status.signal, SIGTERM);
  EXPECT_FALSE(status.succeeded());
}

TEST(Subprocess, NamesAProgramThatCannotRun) {
  try {
    static_cast<void>(Subprocess::spawn({"/no/such/file"}));
    FAIL();
  } catch (const std::system_error& error) {
    EXPECT_STREQ(error.what(), "cannot run `/no/such/file`: No such file or directory");
  }
}

TEST(Subprocess, EndsWithItsOwnerAndWithItsParent) {
  Pipe lifeline = makePipe();
  {
    const Subprocess child = Subprocess::fork([&] {
      const Subprocess grandchild = Subprocess::fork(pause);
      return write(lifeline.writer.number(), "+", 1) == 1 ? pause() : 1;
    });
    lifeline.writer = {};
    char started = 0;
    ASSERT_EQ(read(lifeline.reader.number(), &started, 1), 1);
  }
  std::string rest;
  EXPECT_TRUE(readToEnd(lifeline.reader, rest));  // it waits while either of them lives
}

// For a machine with 8 GiB, and these further files.
std::uint64_t defaultWith(std::map<std::string, std::string> files) {
  const fs::path root = fs::temp_directory_path() / ("heddle-base-" + std::to_string(getpid()));
  files.emplace("proc/meminfo", "MemTotal:        8388608 kB\nMemAvailable:    8000000 kB\n");
  for (const auto& [name, text] : files) {
    create_directories((root / name).parent_path());
    writeFile(root / name, text);
  }
  const std::uint64_t mostMiB = defaultMemoryMiB(root);
  remove_all(root);
  return mostMiB;
}

TEST(MemoryCap, DefaultsToHalfOfTheTightestLimit) {
  EXPECT_EQ(defaultWith({}), 4096);
  EXPECT_EQ(defaultWith({{"proc/meminfo", "MemTotal: 8388608 kB\nMemAvailable: 1048576 kB\n"}}),
            768);
  EXPECT_EQ(defaultWith({{"proc/self/cgroup", "0::/slice/job\n"},
                         {"sys/fs/cgroup/slice/job/memory.max", "max\n"},
                         {"sys/fs/cgroup/slice/memory.max", "1073741824\n"}}),
            512);
  EXPECT_EQ(defaultWith({{"proc/self/cgroup", "5:cpu:/\n4:memory:/docker/not-mounted\n"},
                         {"sys/fs/cgroup/memory/memory.limit_in_bytes", "536870912\n"}}),
            256);
}

constexpr std::uint64_t kBlockMiB = 32;

void touchBlock() {
  EXPECT_NE(mmap(nullptr, kBlockMiB << 20, PROT_READ | PROT_WRITE,
                 MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0),
            MAP_FAILED);
}

// Returns once the child has done `work`.
Subprocess idleAfter(void (*work)()) {
  Pipe done = makePipe();
  Subprocess child = Subprocess::fork([&] {
    work();
    done.writer = {};
    return pause();
  });
  done.writer = {};
  std::string nothing;
  readToEnd(done.reader, nothing);
  return child;
}

TEST(MemoryCap, CountsChildrenButNotTheirSharedPagesTwice) {
  touchBlock();
  const std::uint64_t mostMiB = (residentBytes() >> 20) + kBlockMiB / 2;
  const Subprocess sharing = idleAfter([] {});
  EXPECT_FALSE(MemoryCap(mostMiB).isReached());
  const Subprocess first = idleAfter(touchBlock);
  const Subprocess second = idleAfter(touchBlock);
  EXPECT_TRUE(MemoryCap(mostMiB).isReached());
}

TEST(MemoryCap, IsSharedAmongChecks) {
  const std::uint64_t mostMiB = (residentBytes() >> 20) + 3 * kBlockMiB / 2;
  const auto stopsALargeCheck = [&](unsigned checks) {
    return Subprocess::fork([&] {
             MemoryCap cap(mostMiB);
             cap.shareUnder(getppid(), checks);
             touchBlock();
             return cap.isReached() ? 0 : 1;
           })
        .wait()
        .succeeded();
  };
  EXPECT_FALSE(stopsALargeCheck(8));  // it may use what the others leave
  const Subprocess first = idleAfter(touchBlock);
  const Subprocess second = idleAfter(touchBlock);
  EXPECT_TRUE(stopsALargeCheck(8));
  EXPECT_FALSE(stopsALargeCheck(1));  // it is within its share
}

}  // namespace
}  // namespace heddle
