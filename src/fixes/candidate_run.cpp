#include "fixes/candidate_run.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>
#include <system_error>

#include "base/bytes.hpp"
#include "options/output_files.hpp"
#include "report/json_reader.hpp"
#include "suite/child.hpp"
#include "workers/clock.hpp"

namespace heddle::fixes {
namespace {

constexpr int kPollMilliseconds = 5;

int required(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), "cannot start a check");
  return result;
}

// The child inherits it.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(required(number)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", number_); }
  [[nodiscard]] std::string content() const {
    std::ifstream file(path(), std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

 private:
  int number_;
};

Settings withoutOutputs(Settings settings) {
  options::copyReportFiles({}, settings);
  for (std::string* path :
       {&settings.dotFile, &settings.receiptFile, &settings.checkpointFile, &settings.resumeFile,
        &settings.tokenPipe, &settings.patchFile, &settings.clients.emitFolder}) {
    path->clear();
  }
  settings.printExecutions = settings.showOutput = settings.keepsPicture = false;
  settings.reuseCheckpoint = settings.replay = settings.debug = false;
  settings.estimate = settings.timeFloor = false;
  settings.shard = settings.shards = 0;
  settings.fixSeconds = 0;
  return settings;
}

// Returns the end of a pipe that the process holds open for as long as it lives.
int start(const suite::Test& test, const Settings& settings, pid_t& child) {
  std::array<int, 2> ends{};
  required(pipe(ends.data()));
  const Descriptor held(ends[1]);
  std::fflush(nullptr);
  const pid_t parent = getpid();
  child = fork();
  if (child < 0) close(ends[0]);
  if (required(child) != 0) return ends[0];
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  const int nothing = open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) dup2(nothing, stream);
  suite::become(test, settings);
}

// Returns false if the limit comes first.
bool awaitEnd(pid_t child, int lifeline, Limit limit) {
  clockid_t clock{};
  const bool hasClock = clock_getcpuclockid(child, &clock) == 0;
  for (pollfd end{lifeline, POLLIN, 0}; poll(&end, 1, kPollMilliseconds) <= 0;) {
    if (limit.deadline > 0 && workers::now() > limit.deadline) return false;
    if (limit.processorSeconds > 0 && hasClock &&
        workers::secondsOn(clock) > limit.processorSeconds) {
      return false;
    }
  }
  return true;
}

double secondsOf(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

CandidateRun runWith(const suite::Test& test, const std::string& candidateFile, Limit limit) {
  const Descriptor resultFile(memfd_create("heddle-result", 0));
  Settings settings = withoutOutputs(test.settings);
  settings.candidateFile = candidateFile;
  settings.resultFile = resultFile.path();

  pid_t child = 0;
  const Descriptor lifeline(start(test, settings, child));
  const bool hasEnded = awaitEnd(child, lifeline.number(), limit);
  if (!hasEnded) kill(child, SIGKILL);
  rusage usage{};
  TEMP_FAILURE_RETRY(wait4(child, nullptr, 0, &usage));

  CandidateRun candidate{.processorSeconds = secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime)};
  try {
    candidate.result = report::fromJson(resultFile.content());
  } catch (const std::runtime_error&) {
    candidate.result.verdict = hasEnded ? Verdict::Error : Verdict::Incomplete;
  }
  return candidate;
}

}  // namespace

CandidateRun runCandidate(const suite::Test& test, const Plan& plan, Limit limit) {
  const Descriptor candidateFile(memfd_create("heddle-trial", 0));
  const std::string planned = toBytes(plan);
  if (!(std::ofstream(candidateFile.path(), std::ios::binary) << planned << std::flush))
    required(-1);
  CandidateRun candidate = runWith(test, candidateFile.path(), limit);
  try {
    const std::string sites = candidateFile.content().substr(planned.size());
    for (ByteReader reader(sites); !reader.isAtEnd();)
      candidate.newSites.push_back(reader.next<Site>());
  } catch (const std::runtime_error&) {
    // Only a process that was killed, or that broke down, leaves half a record.
    if (candidate.result.verdict != Verdict::Incomplete)
      candidate.result = {.verdict = Verdict::Error};
  }
  return candidate;
}

CandidateRun runCandidate(const suite::Test& test, Limit limit) { return runWith(test, "", limit); }

}  // namespace heddle::fixes
