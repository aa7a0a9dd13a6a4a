// expect: ok
// args: -DSTORE=release -DLOAD=acquire
// expect: race
// args: -DSTORE=relaxed -DLOAD=relaxed
// expect: race
// args: -DSTORE=relaxed -DLOAD=relaxed -DFENCES
// expect: ok
// args: -DSTORE=relaxed -DLOAD=relaxed -DNO_PAYLOAD
// The second wait always follows the first notification, which comes after the payload is written.
// Even with relaxed accesses no wake-up is lost.
#include "../support.hpp"

int main() {
  std::atomic<int> stage = 0;
  int payload = 0;
  together(
      [&] {
        payload = 42;
        stage.store(1, std::memory_order::STORE);
        stage.notify_one();
        stage.store(2, std::memory_order::STORE);
#ifdef FENCES
        std::atomic_thread_fence(std::memory_order::release);
#endif
        stage.notify_one();
      },
      [&] {
        stage.wait(0, std::memory_order::LOAD);
        stage.wait(1, std::memory_order::LOAD);
#ifdef FENCES
        std::atomic_thread_fence(std::memory_order::acquire);
#endif
#ifndef NO_PAYLOAD
        assert(payload == 42);
#endif
      });
}
