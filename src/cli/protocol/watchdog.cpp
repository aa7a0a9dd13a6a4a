#include "cli/protocol/watchdog.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstring>
#include <system_error>

#include "report/print.hpp"
#include "workers/clock.hpp"
#include "workers/memory_share.hpp"

namespace heddle::cli {
namespace {

constexpr unsigned kSecondsOfGrace = 10;
// The search stops itself at its memory cap, and needs some room to save its work.
constexpr std::uint64_t kMiBOfGrace = 128;
constexpr int kPollMilliseconds = 50;

// What the watching thread is told: one of these, or the number of a signal.
constexpr char kSearchEnded = 0;
constexpr char kOutOfMemory = 125;
constexpr char kExited = 126;
constexpr char kOverdue = 127;

std::array<int, 2> channel;
std::atomic<bool> isWatching = false;
alignas(64) std::array<char, 1 << 16> signalStack;  // for when the usual one has overflowed

void tell(char cause) { static_cast<void>(write(channel[1], &cause, 1) == 1); }

// Nothing else is safe here. The alarm is for a report that needs a lock which this thread holds.
void tellAndWait(int cause) {
  if (!isWatching) return;
  tell(static_cast<char>(cause));
  alarm(kSecondsOfGrace);
  for (;;) pause();
}

char awaitCause(double timeout, std::uint64_t mostMiB) {
  MemoryCap memory(mostMiB + std::max(mostMiB / 4, kMiBOfGrace));
  const double deadline = workers::now() + 1.1 * timeout + kSecondsOfGrace;
  while (timeout <= 0 || workers::now() < deadline) {
    pollfd reader{.fd = channel[0], .events = POLLIN};
    char cause = 0;
    if (poll(&reader, 1, kPollMilliseconds) > 0 && read(channel[0], &cause, 1) == 1) return cause;
    if (memory.isReached()) return kOutOfMemory;
  }
  return kOverdue;
}

report::Finding explain(char cause, const MemoryCap& memory) {
  if (cause == kOutOfMemory) {
    return {
        .verdict = Verdict::Incomplete,
        .message = memory.describe() + " within one step, and its counts are lost",
        .help =
            "look for a process that allocates in a loop without a send, a receive or a choice"};
  }
  if (cause == kOverdue) {
    return {
        .verdict = Verdict::Incomplete,
        .message = "the search did not stop at its time limit (--timeout), and its counts are lost",
        .help = "look for a process that loops without a send, a receive or a choice"};
  }
  report::Finding finding{.verdict = Verdict::Crash,
                          .notes = {"that ended the search too, so its counts are lost"},
                          .help = "to see where, run it with -j 1 under a debugger"};
  if (cause == kExited) {
    finding.message = "the protocol's code called exit";
    finding.help = "end a process with co_return";
  } else if (cause == SIGABRT) {
    finding.verdict = Verdict::Assertion;
    finding.message = "the protocol's code aborted";
    finding.help += "; a failed assert_that gives a chart, unless it is in a destructor";
  } else {
    finding.message = fmt::format("the protocol's code crashed: {}", strsignal(cause));
  }
  return finding;
}

void watch(const Settings& settings, const MemoryCap& memory) {
  const char cause = awaitCause(settings.search.timeoutSeconds, memory.mostMiB());
  if (cause == kSearchEnded) return;
  const report::Finding finding = explain(cause, memory);
  _exit(report::print(
      {.verdict = finding.verdict, .findings = {finding}, .protocol = report::ProtocolCounts{}},
      settings));
}

void watchForExit() {
  static const bool kIsRegistered = std::atexit([] { tellAndWait(kExited); }) == 0 &&
                                    std::at_quick_exit([] { tellAndWait(kExited); }) == 0;
  if (!kIsRegistered) throw std::bad_alloc();
}

}  // namespace

Watchdog::Watchdog(const Settings& settings) {
  watchForExit();
  if (pipe2(channel.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe");
  }
  // The thread must take no signal that is meant to interrupt the search.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &previous);
  thread_ = std::thread(watch, std::cref(settings), workers::memoryCapOf(settings));
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);

  isWatching = true;
  const stack_t stack{.ss_sp = signalStack.data(), .ss_size = signalStack.size()};
  sigaltstack(&stack, &previousStack_);
  for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // a sanitizer has more to say
    action.sa_handler = tellAndWait;
    action.sa_flags = SA_ONSTACK;
    sigaction(signal, &action, nullptr);
    handled_.push_back(signal);
  }
}

Watchdog::~Watchdog() {
  for (const int signal : handled_) std::signal(signal, SIG_DFL);
  sigaltstack(&previousStack_, nullptr);
  isWatching = false;
  tell(kSearchEnded);
  thread_.join();
  for (const int end : channel) close(end);
}

}  // namespace heddle::cli
