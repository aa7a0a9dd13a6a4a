// glibc refuses these uses with an error, which libstdc++ drops. C++ leaves them undefined.
// expect: ok
// args: --allow lock-misuse -DFOREIGN_UNLOCK -DEXTRA_UNLOCK -DTRY_OWN -DTRY_OWN_SHARED
// expect: assertion
// args: -DFOREIGN_UNLOCK
// says: an unlock of a std::recursive_mutex
// expect: assertion
// args: -DEXTRA_UNLOCK
// says: an unlock of a std::recursive_mutex
// expect: assertion
// args: -DTRY_OWN
// says: an attempt to lock a std::mutex
// expect: assertion
// args: -DTRY_OWN_SHARED
// says: an attempt to lock a std::shared_mutex
#include <cassert>
#include <chrono>
#include <mutex>
#include <shared_mutex>
#include <thread>

std::recursive_timed_mutex recursive;
std::mutex plain;
std::shared_timed_mutex shared;

int main() {
  const std::scoped_lock guard(plain, shared);
  recursive.lock();
#ifdef FOREIGN_UNLOCK
  std::thread([] { recursive.unlock(); }).join();
#endif
  recursive.unlock();
#ifdef EXTRA_UNLOCK
  recursive.unlock();
#endif
#ifdef TRY_OWN
  assert(!plain.try_lock());
#endif
#ifdef TRY_OWN_SHARED
  assert(!shared.try_lock_for(std::chrono::seconds(1)));
#endif
}
