// expect: assertion
// args: --entry freeMutex
// says: spuriously
// expect: ok
// args: --entry freeMutex --no-library-choices
// says: --no-library-choices
// expect: assertion
// args: --entry freeSharedMutex
// expect: assertion
// args: --entry freePermit
// expect: ok
// args: --entry triesCope
// executions: 1
// omits: assuming
// expect: deadlock
// args: --entry taskIsAwaitedOtherwise
// expect: deadlock
// args: --entry tasksMeet
// expect: ok
// args: --entry tasksMeet --no-library-choices
// expect: ok
// args: --entry tasksCope
// executions: 1
// omits: assuming
// C++ lets a try fail although the lock is free, and lets std::async defer unless it is told not
// to.
#include <cassert>
#include <future>
#include <latch>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <thread>

std::mutex first, second;
std::shared_mutex shared;
std::binary_semaphore permit(1);

void freeMutex() {
  std::jthread([] { assert(std::unique_lock(first, std::try_to_lock)); });
}

void freeSharedMutex() {
  std::jthread([] { assert(std::shared_lock(shared, std::try_to_lock)); });
}

void freePermit() {
  std::jthread([] { assert(permit.try_acquire()); });
}

void triesCope() {
  std::jthread([] {
    while (!first.try_lock()) std::this_thread::yield();
    first.unlock();
    if (permit.try_acquire()) permit.release();
    const std::scoped_lock both(first, second);
  });
}

void taskIsAwaitedOtherwise() {
  std::latch started(1);
  auto task = std::async([&] { started.count_down(); });
  started.wait();
}

void tasksMeet() {
  std::latch both(2);
  const auto meet = [&] { both.arrive_and_wait(); };
  auto one = std::async(meet), other = std::async(meet);
  one.get();
}

void tasksCope() {
  std::latch started(1);
  auto told = std::async(std::launch::async, [&] { started.count_down(); });
  started.wait();
  told.get();
  assert(std::async([] { return 1; }).get() == 1);
}
