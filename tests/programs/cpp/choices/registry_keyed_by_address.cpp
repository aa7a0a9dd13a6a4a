// expect: ok
// expect: assertion
// args: -DFORGETS_TO_ERASE
// expect: assertion
// args: -DFORGETS_TO_ERASE -DORDERED
// Another thread's new session may get the address of a closed one, and so its rights.
#include <cassert>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <unordered_set>

struct Session {
  long id = 0;
};

static std::mutex mutex;
#ifdef ORDERED
static std::set<const Session*> administrators;
#else
static std::unordered_set<const Session*> administrators;
#endif

int main() {
  std::thread guest([] {
    const auto session = std::make_unique<Session>();
    const std::lock_guard guard(mutex);
    assert(!administrators.contains(session.get()));
  });
  {
    const auto session = std::make_unique<Session>();
    const std::lock_guard guard(mutex);
    administrators.insert(session.get());
#ifndef FORGETS_TO_ERASE
    administrators.erase(session.get());
#endif
  }
  guest.join();
}
