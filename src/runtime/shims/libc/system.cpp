// Questions about the process and the machine, and raw system calls.
#include "runtime/shims/libc/system.hpp"

#include <fmt/format.h>
#include <gnu/libc-version.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <climits>

#include "runtime/choices/inputs.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/os/membarrier.hpp"
#include "runtime/os/time.hpp"
#include "runtime/shims/libc/native.hpp"
#include "runtime/shims/libc/text.hpp"
#include "runtime/shims/pthreads/pthread.hpp"
#include "runtime/shims/pthreads/thread_traits.hpp"
#include "runtime/shims/translation/library_code.hpp"

namespace heddle::runtime {
namespace {

constexpr int kCacheLine = 64;
constexpr uid_t kUser = 1000;

int processors() {
  askFor(Input::Processors);
  return static_cast<int>(machine.settings.inputs.processors);
}

// Some of the machines that are tried have a processor that is offline.
int configuredProcessors() { return processors() + processors() % 2; }

// A thread that has bound itself has a mask of the first few processors.
bool mayRunOn(std::uint32_t bound, int processor) {
  return bound == 0 || (processor < 32 && (bound >> processor & 1) != 0);
}

// Returns the error number.
int getAffinity(const Thread* thread, std::size_t size, cpu_set_t* set) {
  if (size == 0 || size % sizeof(long) != 0) return EINVAL;
  if (thread == nullptr) return ESRCH;
  const std::uint32_t bound = affinityOf(*thread);
  const int count = bound != 0 ? std::bit_width(bound) : processors();
  if (size * CHAR_BIT < static_cast<std::size_t>(count)) return EINVAL;
  cpu_set_t allowed{};
  for (int processor = 0; processor < count; processor++) {
    if (mayRunOn(bound, processor)) CPU_SET(processor, &allowed);
  }
  fillBytes(set, 0, size);
  storeBytes(set, &allowed, std::min(size, sizeof allowed));
  return 0;
}

}  // namespace

HEDDLE_MODEL(pid_t, getpid)() { return kProcessId; }
HEDDLE_MODEL(pid_t, getppid)() { return 1; }
HEDDLE_MODEL(pid_t, gettid)() { return kernelThreadId(); }

HEDDLE_MODEL(uid_t, getuid)() { return kUser; }
HEDDLE_ALIAS(geteuid, getuid);
HEDDLE_ALIAS(getgid, getuid);
HEDDLE_ALIAS(getegid, getuid);

// Rust asks before it starts a process.
HEDDLE_MODEL(const char*, gnu_get_libc_version)() { return gnu_get_libc_version(); }

HEDDLE_MODEL(int, getpagesize)() { return kPageSize; }

HEDDLE_MODEL(int, get_nprocs)() { return processors(); }
HEDDLE_MODEL(int, get_nprocs_conf)() { return configuredProcessors(); }

HEDDLE_MODEL(long, sysconf)(int name) {
  switch (name) {
    case _SC_PAGESIZE:
      return kPageSize;
    case _SC_NPROCESSORS_CONF:
      return configuredProcessors();
    case _SC_NPROCESSORS_ONLN:
      return processors();
    case _SC_LEVEL1_DCACHE_LINESIZE:
    case _SC_LEVEL2_CACHE_LINESIZE:
    case _SC_LEVEL3_CACHE_LINESIZE:
      return kCacheLine;
    case _SC_PHYS_PAGES:
    case _SC_AVPHYS_PAGES:
      return kHeapLimit / kPageSize;
    default:
      return callWithErrno(sysconf, name);  // limits of the library, which do not change
  }
}
HEDDLE_ALIAS(__sysconf, sysconf);

HEDDLE_MODEL(unsigned long, getauxval)(unsigned long type) {
  if (type == AT_PAGESZ) return kPageSize;
  failWithErrno(ENOENT);
  return 0;
}

HEDDLE_MODEL(int, sched_getaffinity)(pid_t id, size_t size, cpu_set_t* set) {
  const int error = getAffinity(threadOfKernelId(id), size, set);
  return error == 0 ? 0 : failWithErrno(error);
}

HEDDLE_MODEL(int, pthread_getaffinity_np)(pthread_t handle, size_t size, cpu_set_t* set) {
  return getAffinity(threadOf(handle, "pthread_getaffinity_np"), size, set);
}

// Priorities and paging change only how long things take.
HEDDLE_MODEL(int, setpriority)() { return 0; }
HEDDLE_ALIAS(mlock, setpriority);
HEDDLE_ALIAS(munlock, setpriority);
HEDDLE_ALIAS(mlockall, setpriority);
HEDDLE_ALIAS(munlockall, setpriority);

// The handlers are never needed, since `fork` is unsupported.
HEDDLE_MODEL(int, __register_atfork)() { return 0; }
HEDDLE_ALIAS(pthread_atfork, __register_atfork);

// A thread may move at any time to any processor that it is allowed.
HEDDLE_MODEL(int, sched_getcpu)() {
  std::uint32_t allowed = affinityOf(*machine.self);
  if (allowed == 0) return static_cast<int>(choose(processors()));
  for (std::uint32_t skipped = choose(std::popcount(allowed)); skipped > 0; skipped--) {
    allowed &= allowed - 1;
  }
  return std::countr_zero(allowed);
}

HEDDLE_MODEL(int, __sched_cpucount)(size_t size, const cpu_set_t* set) {
  useBytes(set, size);
  return CPU_COUNT_S(size, set);
}

HEDDLE_MODEL(int, sched_get_priority_max)(int policy) {
  return callWithErrno(sched_get_priority_max, policy);
}
HEDDLE_MODEL(int, sched_get_priority_min)(int policy) {
  return callWithErrno(sched_get_priority_min, policy);
}

HEDDLE_MODEL(int, getrlimit)(int resource, rlimit* result) {
  const rlim_t limit = resource == RLIMIT_STACK ? kDefaultStackSize : RLIM_INFINITY;
  store(result, {limit, limit});
  return 0;
}
HEDDLE_ALIAS(getrlimit64, getrlimit);

HEDDLE_MODEL(int, getrusage)(int /*who*/, rusage* result) {
  store(result, {});
  return 0;
}

HEDDLE_MODEL(int, gethostname)(char* to, size_t capacity) {
  constexpr std::string_view kName = "localhost";
  if (capacity <= kName.size()) return failWithErrno(ENAMETOOLONG);
  storeText(to, kName);
  return 0;
}

HEDDLE_MODEL(char*, getcwd)(char* to, size_t capacity) {
  if (to == nullptr) unsupported("a call to `getcwd` that allocates");
  if (const std::string& folder = machine.settings.programFolder; !folder.empty()) {
    if (folder.size() >= capacity) {
      failWithErrno(ERANGE);
      return nullptr;
    }
    storeText(to, folder);
    return to;
  }
  std::array<char, PATH_MAX> path{};
  if (callWithErrno(getcwd, path.data(), std::min(capacity, path.size())) == nullptr) {
    return nullptr;
  }
  storeText(to, path.data());
  return to;
}

HEDDLE_MODEL(int, prctl)(int option, char* name) {
  if (option == PR_SET_NAME) {
    setThreadName(*machine.self, name);
  } else if (option == PR_GET_NAME) {
    getThreadName(*machine.self, name);
  } else {
    unsupported(fmt::format("a call to `prctl` with option {}", option));
  }
  return 0;
}

// Rust's available_parallelism looks for a quota here, and manages without one.
HEDDLE_MODEL(int, open)(const char* path) {
  if (useText(path) == "/proc/self/cgroup") return failWithErrno(ENOENT);
  unsupported(fmt::format("a call to `open` for the file `{}`", path));
}
HEDDLE_ALIAS(open64, open);

// Integer arguments of a variadic call travel in the same registers as named ones.
HEDDLE_MODEL(long, syscall)(long number, long a, long b, long c, long d, long /*e*/, long f) {
  switch (number) {
    case SYS_futex:
      // libstdc++'s futures are trusted to absorb a spurious wake-up.
      return futexCall(pointerTo(a), static_cast<int>(b), static_cast<unsigned>(c), pointerTo(d),
                       static_cast<unsigned>(f),
                       !isTranslated(addressOf(__builtin_return_address(0))));
    case SYS_gettid:
      return kernelThreadId();
    case SYS_getpid:
      return kProcessId;
    case SYS_getrandom:
      return getRandomBytes(pointerTo(a), b);
    case SYS_sched_yield:
      return 0;
    case SYS_write:
      return writeToDescriptor(static_cast<int>(a), pointerTo(b), c);
    case SYS_clock_gettime:
      return getTime(static_cast<clockid_t>(a), pointerTo<timespec>(b));
    case SYS_membarrier:
      return memoryBarrier(static_cast<int>(a), static_cast<unsigned>(b));
    default:
      unsupported(fmt::format("system call {}", number));
  }
}

}  // namespace heddle::runtime
