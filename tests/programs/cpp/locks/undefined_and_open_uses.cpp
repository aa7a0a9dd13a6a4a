// expect: assertion
// args: --entry deleteWhileHeld
// says: a locked mutex is freed
// expect: assertion
// args: --entry shareTwice
// says: already holds
// expect: assertion
// args: --entry tryBehindWriter
// says: isAdmitted
// expect: ok
// args: --entry tryAmongReaders
#include <cassert>
#include <memory>
#include <mutex>
#include <shared_mutex>
#include <thread>

static std::shared_mutex shared;

void deleteWhileHeld() { std::make_unique<std::mutex>()->lock(); }

void shareTwice() { const std::shared_lock first(shared), second(shared); }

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
