// expect: assertion
#include "../support.hpp"

#include <mutex>

int main() {
  std::timed_mutex mutex;
  const auto visit = [&] {
    const std::unique_lock lock(mutex, 1s);
    assert(lock.owns_lock());
  };
  together(visit, visit);
}
