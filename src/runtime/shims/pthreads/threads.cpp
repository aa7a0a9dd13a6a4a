// Starting and joining threads, the life of their identifiers, and their own storage.
#include <fmt/format.h>
#include <threads.h>

#include <cerrno>
#include <utility>

#include "runtime/choices/address_watch.hpp"
#include "runtime/choices/reuse.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/os/deadline.hpp"
#include "runtime/os/hidden_words.hpp"
#include "runtime/os/sync.hpp"
#include "runtime/reductions/symmetry.hpp"
#include "runtime/shims/cxx/locks.hpp"
#include "runtime/shims/libc/thread_storage.hpp"
#include "runtime/shims/pthreads/attributes.hpp"
#include "runtime/shims/pthreads/pthread.hpp"
#include "runtime/shims/pthreads/thread_traits.hpp"

namespace heddle::runtime {
namespace {

// An identifier dies once its thread has ended and has been joined or detached. Another thread's
// use of it must precede one of those two, or else it could as well come after both. Each strikes
// off the uses that precede it, and the second reports any that are left.
struct IdentifierUse {
  ThreadId thread;
  Step steps;
  const char* call;
  Address site;
};
const PerThread<RunList<IdentifierUse>> identifierUses;

// A join that may fail has to see a thread's end, which otherwise needs no write.
const Refinement<bool> announcesEnds("announces-ends");

Address endWordOf(const Thread& thread) { return slotBase(thread.slot) + sizeof(Address); }

bool hasEnded(const Thread& thread) {
  return machine.concurrent && machine.execution->stateOf(thread.id) == Execution::State::Ended;
}

// Returns if the user allows it.
void reportThreadMisuse(std::string_view what, const Point& point = here()) {
  if (isAllowed(Allowance::ThreadMisuse)) return;
  fail({.verdict = Verdict::Assertion,
        .message = fmt::format("{} (undefined; if it is intended, --allow thread-misuse)", what),
        .point = point});
}

void strikeOffUses(const Thread& thread, bool dies) {
  if (!identifierUses.isUsedBy(thread.id)) return;
  const Graph& graph = machine.graph();
  const ConstView causalPrefix = graph.causalPrefix(machine.execution->currentOf(machine.id));
  RunList<IdentifierUse>& uses = identifierUses.of(thread.id);
  uses.removeIf([&](const IdentifierUse& use) {
    return use.thread == machine.id || causalPrefix[indexOf(use.thread)] > use.steps;
  });
  if (!dies || uses.empty()) return;
  const IdentifierUse& late = uses.back();
  reportThreadMisuse(
      fmt::format("`{}` is given a thread that may by then have ended, and been joined or detached",
                  late.call),
      {.thread = late.thread,
       .stack = {late.site},
       .after = graph.before(late.thread, late.steps)});
}

Thread& findThread(pthread_t handle, const char* call) {
  Thread* thread = isChecked(handle) ? threadInSlot(slotOf(handle)) : nullptr;
  if (thread == nullptr || !isIdentifier(handle)) {
    fail(Verdict::Crash, std::string(call) + " is given a value that is no thread");
  }
  while (thread->heir != kNoThread) thread = &machine.thread(thread->heir);
  return *thread;
}

// Returns false if it is not, and the user allows that.
bool checkIsJoinable(const Thread& thread, const char* deed) {
  if (!thread.joinable) reportThreadMisuse(fmt::format("{} of a detached or joined thread", deed));
  return thread.joinable;
}

// Joins the thread if its end can be seen. Otherwise returns EBUSY.
int attemptJoin(pthread_t handle, void** result) {
  Thread& thread = findThread(handle, "pthread_join");
  if (&thread == machine.self) return EDEADLK;
  if (!checkIsJoinable(thread, "a join")) return EINVAL;
  if (!std::exchange(*announcesEnds, true)) restartSearch();
  // A failed attempt tells symmetric threads apart, just as asking for one's result does.
  if (thread.firstSymmetric != kNoThread) static_cast<void>(joinSymmetric(thread, true));
  if (pollHidden(endWordOf(thread), loadOf(4, Order::Relaxed, Operation::Internal)).old == 0) {
    return EBUSY;
  }
  return model_pthread_join(handle, result);
}

}  // namespace

Thread* threadOf(pthread_t handle, const char* call) {
  Thread& thread = findThread(handle, call);
  if (&thread == machine.self) return &thread;
  if (!thread.joinable && hasEnded(thread)) {
    reportThreadMisuse(
        fmt::format("`{}` is given a thread that has ended, and been joined or detached", call));
    return nullptr;
  }
  RunList<IdentifierUse>& uses = identifierUses.of(thread.id);
  uses.removeIf([](const IdentifierUse& use) { return use.thread == machine.id; });
  uses.push({machine.id, machine.step, call, innermostCaller()});
  return &thread;
}

void finishPosixThread() {
  noteAbandonedCxxMutex();
  releaseRobustMutexes();
  leaveProvidedStack();
  if (*announcesEnds) {
    accessHidden(endWordOf(*machine.self), storeOf(4, 1, Order::Relaxed, Operation::Internal));
  }
  strikeOffUses(*machine.self, !machine.self->joinable);
  if (!takers->empty()) offerAddress(machine.self->identifier);
}

int* errnoLocation() {
  static const char kIdentity = 0;
  return static_cast<int*>(threadLocal(&kIdentity, sizeof(int), alignof(int), nullptr));
}

int kernelThreadId() {
  noteIdentityIsUsed();
  return kProcessId + static_cast<int>(machine.self->slot - kImageSlots);
}

void print(std::string_view text) {
  constexpr std::size_t kMaxOutput = 1 << 20;
  if (machine.concurrent && !machine.tracing) return;
  std::string& output = trace().output;
  output += text.substr(0, kMaxOutput - std::min(output.size(), kMaxOutput));
}

HEDDLE_MODEL(int*, __errno_location)() { return errnoLocation(); }

// The compiler's record of a thread-local variable.
struct EmulatedVariable {
  std::uint64_t size;
  std::uint64_t alignment;
  void* unused;
  const void* initial;
};

HEDDLE_MODEL(void*, __emutls_get_address)(const EmulatedVariable* variable) {
  return threadLocal(variable, variable->size, variable->alignment, variable->initial);
}

HEDDLE_MODEL(int, pthread_create)(pthread_t* handle, const pthread_attr_t* attributes,
                                  void* (*routine)(void*), void* argument) {
  const bool ignoresArgument = std::exchange(machine.isArgumentUnused, false);
  const std::optional<pthread_attr_t> chosen =
      attributes != nullptr ? loadAttributes(attributes) : changedDefaultAttributes();
  int detachState = PTHREAD_CREATE_JOINABLE;
  if (chosen) pthread_attr_getdetachstate(&*chosen, &detachState);
  Thread& child = nextChild();
  if (const int error = passOnTraits(child, chosen ? &*chosen : nullptr)) return error;
  const Address identifier = mayReuseAddresses() ? chooseIdentifier(child) : child.handle();
  // glibc stores it before the thread starts, and programs rely on that.
  store(handle, identifier);
  spawnThread(routine, argument, ignoresArgument);
  if (identifier != child.handle()) findThread(identifier, "pthread_create").heir = child.id;
  child.identifier = identifier;
  child.joinable = detachState == PTHREAD_CREATE_JOINABLE;
  if (!child.joinable) giveUpIdentifier(child);
  return 0;
}

int joinByHandle(pthread_t handle, void** result) {
  Thread& thread = findThread(handle, "pthread_join");
  if (thread.firstSymmetric != kNoThread) noteIdentityIsUsed();
  if (&thread == machine.self) return EDEADLK;
  if (!checkIsJoinable(thread, "a join")) return EINVAL;
  if (!joinSymmetric(thread, result != nullptr)) joinThread(thread);
  if (!checkIsJoinable(thread, "a join")) return EINVAL;  // another may have come first
  thread.joinable = false;
  strikeOffUses(thread, true);
  if (result != nullptr) *result = thread.result;
  giveUpIdentifier(thread);
  return 0;
}

HEDDLE_MODEL(int, pthread_join)(pthread_t handle, void** result) {
  void* value = nullptr;
  const int error = joinByHandle(handle, result != nullptr ? &value : nullptr);
  if (error == 0 && result != nullptr) store(result, value);
  return error;
}

HEDDLE_MODEL(int, pthread_tryjoin_np)(pthread_t handle, void** result) {
  const int error = attemptJoin(handle, result);
  return error == EDEADLK ? EBUSY : error;
}

// glibc goes on waiting if the deadline is malformed.
HEDDLE_MODEL(int, pthread_clockjoin_np)(pthread_t handle, void** result, clockid_t clock,
                                        const timespec* deadline) {
  if (!isClockForWaits(clock)) return EINVAL;
  const std::optional<Timeout> limit =
      deadline != nullptr ? loadDeadline(deadline, clock) : std::nullopt;
  if (!limit) return model_pthread_join(handle, result);
  const int error = attemptJoin(handle, result);
  return error == EBUSY ? giveUpAt(limit) : error;
}

HEDDLE_MODEL(int, pthread_timedjoin_np)(pthread_t handle, void** result, const timespec* deadline) {
  return model_pthread_clockjoin_np(handle, result, CLOCK_REALTIME, deadline);
}

HEDDLE_MODEL(int, pthread_detach)(pthread_t handle) {
  noteChange();
  Thread& thread = findThread(handle, "pthread_detach");
  if (!checkIsJoinable(thread, "a detach")) return EINVAL;
  thread.joinable = false;
  strikeOffUses(thread, hasEnded(thread));
  giveUpIdentifier(thread);
  return 0;
}

HEDDLE_MODEL(pthread_t, pthread_self)() {
  noteIdentityIsUsed();
  return machine.self->identifier;
}
HEDDLE_ALIAS(thrd_current, pthread_self);
HEDDLE_MODEL(int, pthread_equal)(pthread_t left, pthread_t right) {
  noteComparison(left, right);
  return left == right ? 1 : 0;
}
HEDDLE_ALIAS(thrd_equal, pthread_equal);

HEDDLE_MODEL(int, pthread_once)(pthread_once_t* flag, void (*initialiser)()) {
  if (!enterOnce(flag)) return 0;
  // std::call_once relies on the flag being reset when the initialiser throws.
  struct Leave {
    pthread_once_t* flag;
    bool succeeded = false;
    ~Leave() { leaveOnce(flag, succeeded); }
  } leave{flag};
  initialiser();
  leave.succeeded = true;
  return 0;
}
HEDDLE_ALIAS(call_once, pthread_once);

HEDDLE_MODEL(int, pthread_key_create)(pthread_key_t* key, void (*destructor)(void*)) {
  const std::optional<Key> created = createKey(destructor);
  if (!created) return EAGAIN;
  store(key, *created);
  return 0;
}
HEDDLE_MODEL(int, pthread_key_delete)(pthread_key_t key) { return deleteKey(key) ? 0 : EINVAL; }
HEDDLE_MODEL(void*, pthread_getspecific)(pthread_key_t key) { return keyValue(key); }
HEDDLE_MODEL(int, pthread_setspecific)(pthread_key_t key, const void* value) {
  return setKeyValue(key, value) ? 0 : EINVAL;
}
HEDDLE_ALIAS(__pthread_key_create, pthread_key_create);

HEDDLE_MODEL(int, tss_create)(pthread_key_t* key, void (*destructor)(void*)) {
  return model_pthread_key_create(key, destructor) == 0 ? thrd_success : thrd_error;
}
HEDDLE_MODEL(int, tss_set)(pthread_key_t key, const void* value) {
  return setKeyValue(key, value) ? thrd_success : thrd_error;
}
HEDDLE_ALIAS(tss_delete, pthread_key_delete);
HEDDLE_ALIAS(tss_get, pthread_getspecific);

// Every schedule is explored, so there is nothing to change.
HEDDLE_MODEL(int, pthread_yield)() { return 0; }
HEDDLE_ALIAS(thrd_yield, pthread_yield);

}  // namespace heddle::runtime
