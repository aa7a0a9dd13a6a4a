#include "checker/unchecked.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdarg>
#include <thread>
#include <vector>

#include "checker/launch.hpp"
#include "checker/process.hpp"
#include "report/verdict.hpp"
#include "runtime/core/faults.hpp"

namespace heddle::runtime {
namespace {

[[noreturn]] void refuse(const char* what) {
  std::fflush(nullptr);
  fmt::print(stderr, "heddle: UNSUPPORTED: {}\n", what);
  _exit(exitCodeOf(Verdict::Unsupported, false));
}

[[noreturn]] void onThread() {
  if (getpid() == process().family->first) restartAsCheck();
  process().family->childWantedThread = true;
  refuse("a forked child starts a thread, which Heddle cannot check");
}

// Before the first process ends with status 0, or becomes a program that may.
void requireNothingUnchecked() {
  if (getpid() != process().family->first) return;
  // libc starts threads of its own for timers and for asynchronous input.
  if (__libc_single_threaded == 0) refuse("a library started a thread, which ran unchecked");
  if (process().family->childWantedThread) refuse("a forked child could not start its thread");
  if (process().family->mayFork) return;
  // A child that nobody has waited for may still be on its way to exec.
  for (int attempt = 0; attempt < 100 && process().family->children > 0; attempt++) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  if (process().family->children > 0) {
    refuse("a forked child ran unchecked (if this is no test, set HEDDLE_RUN=plain)");
  }
}

void onExit(int status, void* /*unused*/ = nullptr) {
  if ((status & 0xff) == 0) requireNothingUnchecked();
}

template <void (*kExit)(int)>
void exitAtOnce(int status) {
  onExit(status);
  kExit(status);
}

void beforeFork() { process().family->children++; }
void inChild() { process().countedChild = getpid(); }

// Unlike fork, it runs no handlers.
pid_t bareFork() {
  beforeFork();
  const pid_t child = _Fork();
  if (child == 0) inChild();
  return child;
}

long systemCall(long number, long a, long b, long c, long d, long e, long f) {
#ifdef SYS_fork
  if (number == SYS_fork) restartAsCheck();
#endif
  if (number == SYS_clone || number == SYS_clone3) restartAsCheck();
  if (number == SYS_exit || number == SYS_exit_group) onExit(static_cast<int>(a));
  return syscall(number, a, b, c, d, e, f);
}

template <auto kExec, typename... Arguments>
int execute(Arguments... arguments) {
  requireNothingUnchecked();
  const int counted = getpid() == process().countedChild ? 1 : 0;
  process().family->children -= counted;
  const int result = kExec(arguments...);
  process().family->children += counted;
  return result;
}

using Words = char* const*;

// execl and its relatives.
template <auto kExec, bool kTakesEnvironment>
int executeList(const char* file, char* first, ...) {  // NOLINT(cert-dcl50-cpp)
  std::vector<char*> words{first};
  va_list rest;
  va_start(rest, first);
  while (words.back() != nullptr) words.push_back(va_arg(rest, char*));
  const Words environment = kTakesEnvironment ? va_arg(rest, Words) : environ;
  va_end(rest);
  return execute<kExec>(file, words.data(), environment);
}

template <typename Function>
const void* form(Function* function) {
  return reinterpret_cast<const void*>(function);
}

template <typename Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

void watchForUncheckedCode(bool mayFork) {
  if (__libc_single_threaded == 0) restartAsCheck();
  void* const shared =
      mmap(nullptr, sizeof(Family), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) giveUp("cannot reserve memory to watch the program's children");
  process().family = new (shared) Family{getpid(), mayFork};
  pthread_atfork(beforeFork, nullptr, inChild);
  on_exit(onExit, nullptr);
}

const void* watchedFormOf(std::string_view name) {
  const std::pair<std::string_view, const void*> forms[] = {
      {"pthread_create", form(onThread)},
      {"thrd_create", form(onThread)},
      {"clone", form(onThread)},
      {"_Fork", form(bareFork)},
      {"daemon", form(restartAsCheck)},  // its parent ends inside libc
      {"syscall", form(systemCall)},
      {"_exit", form(exitAtOnce<_exit>)},
      {"_Exit", form(exitAtOnce<_Exit>)},
      {"quick_exit", form(exitAtOnce<quick_exit>)},
      {"execv", form(execute<execv, const char*, Words>)},
      {"execvp", form(execute<execvp, const char*, Words>)},
      {"execve", form(execute<execve, const char*, Words, Words>)},
      {"execvpe", form(execute<execvpe, const char*, Words, Words>)},
      {"fexecve", form(execute<fexecve, int, Words, Words>)},
      {"execl", form(executeList<execve, false>)},
      {"execle", form(executeList<execve, true>)},
      {"execlp", form(executeList<execvpe, false>)}};
  for (const auto& [import, function] : forms) {
    if (import == name) return function;
  }
  return nullptr;
}

// This library comes before libc, so every other library's calls arrive at these two.
// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             void* (*routine)(void*),
                                                             void* argument) noexcept {
  if (process().family != nullptr) onThread();
  return next<decltype(::pthread_create)>("pthread_create")(thread, attributes, routine, argument);
}

extern "C" [[gnu::visibility("default")]] int thrd_create(thrd_t* thread, thrd_start_t routine,
                                                          void* argument) {
  if (process().family != nullptr) onThread();
  return next<decltype(::thrd_create)>("thrd_create")(thread, routine, argument);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

}  // namespace heddle::runtime
