#include "runtime/shims/libc/stream_locks.hpp"

#include <array>

#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/os/hidden_words.hpp"
#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/libc/standard_streams.hpp"
#include "runtime/shims/pthreads/lock_use.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kStreams = 3;

const Refinement<std::uint32_t> lockedStreams("locked-streams");  // a bit for each descriptor

const PerThread<std::array<std::uint32_t, kStreams>> depths;
// Each stands for its stream's buffer, so that a use without the lock can race.
const std::array<HiddenVariable<char>, kStreams> buffers{
    HiddenVariable<char>("stdin"), HiddenVariable<char>("stdout"), HiddenVariable<char>("stderr")};

Address keyOf(int descriptor) { return kStreamLocks + descriptor * sizeof(std::uint32_t); }

bool hasLock(int descriptor) { return (*lockedStreams >> descriptor & 1) != 0; }

void requireLock(int descriptor) {
  if (!machine.concurrent) leaveStartUp();
  if (hasLock(descriptor)) return;
  *lockedStreams |= 1U << descriptor;
  restartSearch();
}

bool lock(int descriptor, bool waits) {
  if ((*depths)[descriptor] != 0) {
    addToLog(LogEntry::What::Nest, keyOf(descriptor));
  } else if (waits) {
    lockHidden(keyOf(descriptor));
  } else if (!tryLockHidden(keyOf(descriptor))) {
    return false;
  }
  (*depths)[descriptor]++;
  return true;
}

void unlock(int descriptor) {
  if (--(*depths)[descriptor] != 0) {
    addToLog(LogEntry::What::Unnest, keyOf(descriptor));
  } else {
    unlockHidden(keyOf(descriptor));
  }
}

}  // namespace

StreamLock::StreamLock(const FILE* stream)
    : descriptor_(descriptorOf(stream)), isTaken_(machine.concurrent && hasLock(descriptor_)) {
  if (!isTaken_) return;
  lock(descriptor_, true);
  store(buffers[descriptor_].get(), 0);
}

StreamLock::~StreamLock() {
  if (isTaken_) unlock(descriptor_);
}

void useWithoutLock(const FILE* stream) {
  const int descriptor = descriptorOf(stream);
  if (!machine.concurrent) return;
  requireLock(descriptor);
  store(buffers[descriptor].get(), 0);
}

HEDDLE_MODEL(void, flockfile)(FILE* stream) {
  requireLock(descriptorOf(stream));
  lock(descriptorOf(stream), true);
}

HEDDLE_MODEL(int, ftrylockfile)(FILE* stream) {
  requireLock(descriptorOf(stream));
  return lock(descriptorOf(stream), false) ? 0 : EBUSY;
}

HEDDLE_MODEL(void, funlockfile)(FILE* stream) {
  const int descriptor = descriptorOf(stream);
  if ((*depths)[descriptor] != 0) return unlock(descriptor);
  reportLockMisuse("an unlock of a stream that this thread has not locked");
  unsupported("an unlock of a stream for another thread");
}

}  // namespace heddle::runtime
