// expect: assertion
// args: --entry deleteWhileHeld
// says: a locked mutex is freed
// expect: assertion
// args: --entry shareTwice
// says: already holds
// expect: assertion
// args: --entry tryBehindWriter --no-library-choices
// says: isAdmitted
// expect: ok
// args: --entry tryAmongReaders --no-library-choices
// expect: assertion
// args: --entry unlockWhatIsShared
// says: `unlock` of a std::shared_mutex that is held shared
// expect: assertion
// args: --entry unshareWhatIsExclusive
// says: held exclusively
// expect: assertion
// args: --entry endAsOwner
// says: a thread ends while it owns a std::mutex
// expect: ok
// args: --entry endAsOwner --allow lock-misuse
// expect: deadlock
// args: --entry awaitEndedOwner
// expect: ok
// args: --entry endAsPosixOwner
#include <cassert>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <thread>

static std::shared_mutex shared;

void deleteWhileHeld() { std::make_unique<std::mutex>()->lock(); }

void shareTwice() { const std::shared_lock first(shared), second(shared); }

void unlockWhatIsShared() {
  shared.lock_shared();
  shared.unlock();
}

void unshareWhatIsExclusive() {
  std::shared_timed_mutex timed;
  timed.lock();
  timed.unlock_shared();
}

void endAsOwner() {
  static std::mutex mutex;
  std::thread([] { mutex.lock(); }).join();
}

void awaitEndedOwner() {
  std::thread([] { shared.lock_shared(); }).join();
  shared.lock();
}

void endAsPosixOwner() {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  std::thread([] { pthread_mutex_lock(&mutex); }).join();
}

static void tryToShare() {
  const bool isAdmitted = std::shared_lock(shared, std::try_to_lock).owns_lock();
  assert(isAdmitted);
}

void tryAmongReaders() {
  const std::shared_lock held(shared);
  std::thread(tryToShare).join();
}

void tryBehindWriter() {
  std::shared_lock held(shared);
  std::thread writer([] { const std::unique_lock exclusive(shared); });
  std::thread(tryToShare).join();
  held.unlock();
  writer.join();
}
