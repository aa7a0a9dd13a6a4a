#include "fixes/candidate_run.hpp"

#include <poll.h>

#include "base/bytes.hpp"
#include "base/files.hpp"
#include "base/process.hpp"
#include "options/output_files.hpp"
#include "report/json_reader.hpp"
#include "suite/child.hpp"
#include "workers/clock.hpp"
#include "workers/memory_share.hpp"

namespace heddle::fixes {
namespace {

constexpr int kPollMilliseconds = 5;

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

// `lifeline` reads from a pipe that the child holds open for as long as it lives. Returns false if
// the limit or the memory cap comes first.
bool awaitEnd(pid_t child, int lifeline, Limit limit, MemoryCap memory) {
  clockid_t clock{};
  const bool hasClock = clock_getcpuclockid(child, &clock) == 0;
  for (pollfd end{lifeline, POLLIN, 0}; poll(&end, 1, kPollMilliseconds) <= 0;) {
    if (memory.isReached()) return false;
    if (limit.deadline > 0 && workers::now() > limit.deadline) return false;
    if (limit.processorSeconds > 0 && hasClock &&
        workers::secondsOn(clock) > limit.processorSeconds) {
      return false;
    }
  }
  return true;
}

CandidateRun runWith(const suite::Test& test, const Descriptor* candidateFile, Limit limit) {
  const Descriptor resultFile = makeMemoryFile();
  Pipe lifeline = makePipe();
  Subprocess child = Subprocess::fork(
      [&]() -> int {
        Settings settings = withoutOutputs(test.settings);
        settings.candidateFile = candidateFile != nullptr ? candidateFile->keepAcrossExec() : "";
        settings.resultFile = resultFile.keepAcrossExec();
        static_cast<void>(lifeline.writer.keepAcrossExec());
        suite::become(test, settings);
      },
      {Streams::kNull, Streams::kNull, Streams::kNull});
  lifeline.writer = {};
  const bool hasEnded =
      awaitEnd(child.id(), lifeline.reader.number(), limit, workers::memoryCapOf(test.settings));

  CandidateRun candidate{.processorSeconds =
                             (hasEnded ? child.wait() : child.kill()).processorSeconds};
  try {
    candidate.result = report::fromJson(readFile(resultFile.path()));
  } catch (const std::runtime_error&) {
    candidate.result.verdict = hasEnded ? Verdict::Error : Verdict::Incomplete;
  }
  return candidate;
}

}  // namespace

CandidateRun runCandidate(const suite::Test& test, const Plan& plan, Limit limit) {
  const Descriptor candidateFile = makeMemoryFile();
  const std::string planned = toBytes(plan);
  writeFile(candidateFile.path(), planned);
  CandidateRun candidate = runWith(test, &candidateFile, limit);
  try {
    const std::string sites = readFile(candidateFile.path()).substr(planned.size());
    for (ByteReader reader(sites); !reader.isAtEnd();)
      candidate.newSites.push_back(reader.next<Site>());
  } catch (const std::runtime_error&) {
    // Only a process that was killed, or that broke down, leaves half a record.
    if (candidate.result.verdict != Verdict::Incomplete)
      candidate.result = {.verdict = Verdict::Error};
  }
  return candidate;
}

CandidateRun runCandidate(const suite::Test& test, Limit limit) {
  return runWith(test, nullptr, limit);
}

}  // namespace heddle::fixes
