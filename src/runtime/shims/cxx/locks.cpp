#include "runtime/shims/cxx/locks.hpp"

#include <pthread.h>

#include "runtime/core/faults.hpp"
#include "runtime/core/state.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"

namespace heddle::runtime {
namespace {

// Where the first thread ended as an owner. A run that is reported starts from start-up, so it
// never has another run's.
const CheckState<Point> abandonedAt;
const RunState<bool> isAbandoned;

bool isOwnCxxMutex(const LockUse& entry) {
  if (entry.thread != machine.id || entry.isFreed) return false;
  if (entry.use == Use::Mutex) return isCxxMutex(pointerTo<pthread_mutex_t>(entry.object));
  return entry.use == Use::Rwlock &&
         pointerTo<pthread_rwlock_t>(entry.object)->__data.__flags == kSharedMutexKind;
}

}  // namespace

void noteAbandonedCxxMutex() {
  if (!lockUses.isUsed() || std::ranges::none_of(*lockUses, isOwnCxxMutex)) return;
  if (!std::exchange(*isAbandoned, true)) *abandonedAt = here();
}

std::optional<Fault> findAbandonedCxxMutex() {
  if (!isAbandoned.isUsed() || isAllowed(Allowance::LockMisuse)) return std::nullopt;
  return Fault{.verdict = Verdict::Assertion,
               .message =
                   "a thread ends while it owns a std::mutex or another mutex of C++ "
                   "(undefined; if it is intended, --allow lock-misuse)",
               .point = *abandonedAt};
}

}  // namespace heddle::runtime
