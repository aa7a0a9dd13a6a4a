#include "checker/signals.hpp"

#include <fmt/core.h>
#include <sys/time.h>
#include <ucontext.h>

#include <array>
#include <chrono>
#include <csignal>

#include "checker/foreign_code.hpp"
#include "checker/imports.hpp"
#include "diagnostics/function_names.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/memory_limit.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/loops/limits.hpp"
#include "runtime/memory/baseline.hpp"
#include "runtime/shims/translation/library_code.hpp"

namespace heddle::runtime {
namespace {

constexpr std::array kCrashSignals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
constexpr long kTickMicroseconds = 20'000;

constexpr std::size_t kHandlerStackSize = 256 << 10;

struct Watchdog {
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
  std::uint64_t run = 0;
  std::uint64_t ticks = 0;  // since that run began
};
const CheckState<Watchdog> watchdog;

#if defined(__x86_64__)
auto& programCounter(ucontext_t& context) { return context.uc_mcontext.gregs[REG_RIP]; }
auto& firstArgument(ucontext_t& context) { return context.uc_mcontext.gregs[REG_RDI]; }
#elif defined(__aarch64__)
auto& programCounter(ucontext_t& context) { return context.uc_mcontext.pc; }
auto& firstArgument(ucontext_t& context) { return context.uc_mcontext.regs[0]; }
#else
#error "Heddle runs on x86-64 and AArch64"
#endif

[[noreturn]] void reportBadCall(Address target) {
  if (const char* name = unmodelledImportAt(target)) {
    unsupported(fmt::format("a call to `{}`", demangled(name)));
  }
  rejectIfForeign(target);
  fail(Verdict::Crash, target == 0
                           ? "a call through a null pointer"
                           : fmt::format("a call to {:#x}, where there is no code", target));
}

std::string describe(int signal, Address address) {
  if (signal == SIGFPE) return "an integer division by zero, or one that overflows";
  if (signal == SIGILL || signal == SIGTRAP)
    return "a trap, or code that was said to be unreachable";
  if (address < 4096 && address != 0)
    return fmt::format("an access through a null pointer, at offset {}", address);
  if (isInImage(address)) return "a write to read-only memory";
  return address == 0 ? "an access through a null pointer"
                      : fmt::format("an access to the invalid address {:#x}", address);
}

void onCrash(int signal, siginfo_t* info, void* argument) {
  const Address address = addressOf(info->si_addr);
  auto& context = *static_cast<ucontext_t*>(argument);
  if (signal == SIGSEGV && info->si_code == SI_KERNEL && enterTranslation(context)) return;
  if (signal == SIGSEGV && noteFirstWrite(address)) return;
  if (machine.self == nullptr || info->si_code == SI_USER) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  // The unwinder cannot start where there is no code, so make the call arrive somewhere.
  if (signal == SIGSEGV && address == static_cast<Address>(programCounter(context))) {
    using Register = std::remove_reference_t<decltype(programCounter(context))>;
    firstArgument(context) = programCounter(context);
    programCounter(context) = reinterpret_cast<Register>(&reportBadCall);
    return;
  }
  if (signal == SIGSEGV && isBeyondStack(address)) return growStack(address);
  showOriginalCode(context);
  // For an address outside the canonical range the kernel gives none.
  if (signal != SIGTRAP && info->si_code == SI_KERNEL) {
    fail(Verdict::Crash, "an access through an invalid pointer");
  }
  fail(Verdict::Crash, describe(signal, address));
}

// Ticks count processor time, so a loaded machine or a debugger does not trip the limit.
void onTick(int /*signal*/, siginfo_t* /*info*/, void* argument) {
  auto& [start, watchedRun, ticks] = *watchdog;
  ticks = watchedRun == machine.run ? ticks + 1 : 0;
  watchedRun = machine.run;
  if (machine.self == nullptr || ticks < 2) return;
  const double seconds = static_cast<double>(ticks) * kTickMicroseconds / 1e6;
  onLongRun(seconds);

  const double timeout = machine.settings.search.timeoutSeconds;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
  const bool isLate =
      !machine.tracing && ((timeout > 0 && spent.count() > timeout) || isOutOfMemory());
  if (isLate) onTimeout();

  // Only the program's own code can be left at any instruction.
  auto& context = *static_cast<ucontext_t*>(argument);
  if (!isInImage(programCounter(context)) && !isTranslated(programCounter(context))) return;
  if (!isLate && seconds <= kMaxSecondsInOneRun + 2) return;
  showOriginalCode(context);
  if (isLate) failForTimeout();
  fail(Verdict::Incomplete,
       fmt::format("one execution had not ended after {} s", kMaxSecondsInOneRun));
}

// Handlers may leave by a fiber switch, which would not unblock their signal.
void install(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace

SignalHandlers::SignalHandlers()
    : stack_(std::make_unique_for_overwrite<char[]>(kHandlerStackSize)) {
  const stack_t stack{.ss_sp = stack_.get(), .ss_flags = 0, .ss_size = kHandlerStackSize};
  sigaltstack(&stack, nullptr);
  for (const int signal : kCrashSignals) install(signal, onCrash);
  startMemoryLimit();
  install(SIGVTALRM, onTick);
  startWatchdog();
}

SignalHandlers::~SignalHandlers() {
  const itimerval stopped{};
  setitimer(ITIMER_VIRTUAL, &stopped, nullptr);
  for (const int signal : kCrashSignals) std::signal(signal, SIG_DFL);
  const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
  sigaltstack(&none, nullptr);
}

void startWatchdog() {
  const itimerval ticks{{0, kTickMicroseconds}, {0, kTickMicroseconds}};
  setitimer(ITIMER_VIRTUAL, &ticks, nullptr);
}

}  // namespace heddle::runtime
