// Signals. None ever arrives, so handlers and masks are only remembered, for the sake of `raise`.
#include <fmt/format.h>

#include <csignal>
#include <cstring>
#include <optional>

#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/pthreads/pthread.hpp"
#include "runtime/shims/pthreads/thread_traits.hpp"

namespace heddle::runtime {
namespace {

using Action = struct sigaction;

struct Disposition {
  int number;
  int flags;
  sighandler_t handler;
  std::uint64_t mask;
};
const RunState<RunList<Disposition>> dispositions;  // those that the program has set
const PerThread<std::optional<stack_t>> alternateStacks;
const OrderedUse handlerUse(
    "a change to a signal's handler while another thread may use the handlers");

bool isSignal(int number) { return number > 0 && number < NSIG; }

// glibc keeps the first real-time signals for itself.
bool isReserved(int number) { return number > SIGSYS && number < SIGRTMIN; }

constexpr std::uint64_t bitOfSignal(int number) { return std::uint64_t{1} << (number - 1); }

// Heddle catches these itself. Saying so keeps Rust's std from setting up a stack for them, and
// from taking a global lock, in every thread.
bool isTaken(int number) { return number == SIGSEGV || number == SIGBUS; }

Disposition dispositionOf(int number) {
  handlerUse.read();
  const Disposition* found = std::ranges::find(*dispositions, number, &Disposition::number);
  Disposition disposition = found != dispositions->end() ? *found : Disposition{};
  if (disposition.handler == SIG_DFL && isTaken(number)) disposition.handler = SIG_IGN;
  return disposition;
}

sighandler_t handlerOf(int number) { return dispositionOf(number).handler; }

void setDisposition(const Disposition& wanted) {
  if (wanted.handler != SIG_DFL && wanted.handler != SIG_IGN) {
    noteAssumption({"no-signal-handlers", "no signal handler ever runs"});
  }
  handlerUse.write();
  dispositions->removeIf([&](const Disposition& old) { return old.number == wanted.number; });
  dispositions->push(wanted);
}

bool canBeCaught(int number) {
  return isSignal(number) && !isReserved(number) && number != SIGKILL && number != SIGSTOP;
}

int changeSet(sigset_t* set, int number, int (*native)(sigset_t*, int)) {
  sigset_t copy = load(set);
  if (native(&copy, number) != 0) return failWithErrno(EINVAL);
  store(set, copy);
  return 0;
}

}  // namespace

HEDDLE_MODEL(sighandler_t, signal)(int number, sighandler_t handler) {
  if (!canBeCaught(number)) {
    failWithErrno(EINVAL);
    return SIG_ERR;
  }
  const sighandler_t previous = handlerOf(number);
  setDisposition({number, SA_RESTART, handler, bitOfSignal(number)});
  return previous;
}
HEDDLE_ALIAS(__sysv_signal, signal);

HEDDLE_MODEL(int, sigaction)(int number, const Action* wanted, Action* previous) {
  if (wanted != nullptr ? !canBeCaught(number) : !isSignal(number)) return failWithErrno(EINVAL);
  const Disposition before = dispositionOf(number);
  Action old{};
  old.sa_handler = before.handler;
  old.sa_flags = before.flags;
  old.sa_mask.__val[0] = before.mask;
  if (wanted != nullptr) {
    // Programs often leave these two without a value, which matters only once a signal comes.
    readBytes(&wanted->sa_flags, sizeof wanted->sa_flags);
    readBytes(&wanted->sa_mask, sizeof before.mask);
    setDisposition({number, wanted->sa_flags, load(&wanted->sa_handler), wanted->sa_mask.__val[0]});
  }
  if (previous != nullptr) store(previous, old);
  return 0;
}

HEDDLE_MODEL(int, sigaltstack)(const stack_t* wanted, stack_t* previous) {
  const stack_t old = alternateStacks->value_or(stack_t{.ss_flags = SS_DISABLE});
  if (wanted != nullptr && (load(&wanted->ss_flags) & SS_DISABLE) != 0) {
    alternateStacks->reset();
  } else if (wanted != nullptr) {
    constexpr std::size_t kSmallestStack = 2048;
    if (load(&wanted->ss_size) < kSmallestStack) return failWithErrno(ENOMEM);
    *alternateStacks = {.ss_sp = load(&wanted->ss_sp), .ss_size = wanted->ss_size};
  }
  if (previous != nullptr) store(previous, old);
  return 0;
}

HEDDLE_MODEL(int, raise)(int number) {
  if (number == 0) return 0;
  if (!isSignal(number) || isReserved(number)) return failWithErrno(EINVAL);
  if ((traitsOf(*machine.self).signalMask & bitOfSignal(number)) != 0) {
    unsupported("a signal that stays pending, because it is blocked");
  }
  const sighandler_t handler = isTaken(number) ? SIG_DFL : handlerOf(number);
  if (handler == SIG_IGN) return 0;
  if (handler != SIG_DFL) unsupported("a call to `raise` with a signal that is handled");
  if (number == SIGCHLD || number == SIGCONT || number == SIGURG || number == SIGWINCH) return 0;
  const char* name = sigabbrev_np(number);
  fail(number == SIGABRT ? Verdict::Assertion : Verdict::Crash,
       name != nullptr ? fmt::format("the program raised SIG{}", name)
                       : fmt::format("the program raised signal {}", number));
}

HEDDLE_MODEL(int, kill)(pid_t process, int number) {
  if (process != kProcessId) unsupported("a call to `kill` for another process");
  return model_raise(number);
}

HEDDLE_MODEL(int, pthread_kill)(pthread_t handle, int number) {
  const Thread* thread = threadOf(handle, "pthread_kill");
  if (number != 0 && (!isSignal(number) || isReserved(number))) return EINVAL;
  if (thread == nullptr) return ESRCH;
  if (number == 0) return 0;
  if (thread != machine.self) unsupported("a signal that is sent to another thread");
  return model_raise(number);
}
HEDDLE_ALIAS(pthread_sigqueue, pthread_kill);

// Tests set one as a watchdog. Heddle reports the hang itself.
HEDDLE_MODEL(unsigned, alarm)(unsigned seconds) {
  if (seconds != 0) noteAssumption({"no-alarm", "an `alarm` never goes off"});
  return 0;
}

HEDDLE_MODEL(int, sigemptyset)(sigset_t* set) {
  fillBytes(set, 0, sizeof *set);
  return 0;
}

HEDDLE_MODEL(int, sigfillset)(sigset_t* set) {
  sigset_t full{};
  sigfillset(&full);
  store(set, full);
  return 0;
}

HEDDLE_MODEL(int, sigaddset)(sigset_t* set, int n) { return changeSet(set, n, sigaddset); }
HEDDLE_MODEL(int, sigdelset)(sigset_t* set, int n) { return changeSet(set, n, sigdelset); }

HEDDLE_MODEL(int, sigismember)(const sigset_t* set, int number) {
  const sigset_t copy = load(set);
  return isSignal(number) ? sigismember(&copy, number) : failWithErrno(EINVAL);
}

HEDDLE_MODEL(int, pthread_sigmask)(int how, const sigset_t* wanted, sigset_t* previous) {
  const std::uint64_t old = traitsOf(*machine.self).signalMask;
  if (wanted != nullptr) {
    if (how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return EINVAL;
    const std::uint64_t named = loadSignalMask(wanted);
    setSignalMask(how == SIG_UNBLOCK ? old & ~named : named | (how == SIG_BLOCK ? old : 0));
  }
  if (previous != nullptr) store(previous, {{old}});
  return 0;
}

HEDDLE_MODEL(int, sigprocmask)(int how, const sigset_t* wanted, sigset_t* previous) {
  const int error = model_pthread_sigmask(how, wanted, previous);
  return error == 0 ? 0 : failWithErrno(error);
}

}  // namespace heddle::runtime
