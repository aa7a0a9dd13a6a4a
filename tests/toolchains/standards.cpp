// Uses each of the library's primitives that the chosen standard has.
#include <heddle/heddle.h>

#include <atomic>
#include <cassert>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>
#if __cplusplus >= 202002L
#include <barrier>
#include <latch>
#include <semaphore>
#endif

namespace {

// Runs task(0) and task(1) side by side.
template <typename Task>
void twice(Task task) {
  std::thread other(task, 1);
  task(0);
  other.join();
}

void oppositeOrders() {
  std::mutex locks[2];
  std::vector<int> total(1);
  twice([&](int me) {
#if __cplusplus >= 201703L
    const std::scoped_lock both(locks[me], locks[1 - me]);
#else
    std::lock(locks[me], locks[1 - me]);
    const std::lock_guard<std::mutex> first(locks[0], std::adopt_lock);
    const std::lock_guard<std::mutex> second(locks[1], std::adopt_lock);
#endif
    total[0]++;
  });
  assert(total[0] == 2);
}

void futures() {
  std::promise<int> promise;
  std::future<int> future = promise.get_future();
  twice([&](int me) { me == 1 ? promise.set_value_at_thread_exit(7) : assert(future.get() == 7); });
}

#if __cplusplus >= 202002L
void waits() {
  std::latch latch(1);
  std::barrier barrier(2);
  std::binary_semaphore semaphore(0);
  std::atomic<int> flag = 0;
  int data = 0;
  twice([&](int me) {
    if (me == 0) {
      data = 1;
      latch.count_down();
      semaphore.acquire();
      data++;
      barrier.arrive_and_wait();
      flag.wait(0);
    } else {
      latch.wait();
      data++;
      semaphore.release();
      barrier.arrive_and_wait();
      data++;
      flag = 1;
      flag.notify_one();
    }
  });
  assert(data == 4);
}

void sharedPointers() {
  std::atomic<std::shared_ptr<int>> shared;
  twice([&](int me) {
    if (me == 0) {
      shared = std::make_shared<int>(1);
      shared.notify_all();
    } else {
      shared.wait(nullptr);
    }
  });
  assert(*shared.load() == 1);
}

void stopTokens() {
  std::mutex mutex;
  std::condition_variable_any condition;
  const std::jthread sleeper([&](std::stop_token token) {
    std::unique_lock lock(mutex);
    assert(!condition.wait(lock, token, [] { return false; }));
  });
}
#endif

}  // namespace

int main() {
  void (*const parts[])() = {oppositeOrders, futures,
#if __cplusplus >= 202002L
                             waits, sharedPointers, stopTokens
#endif
  };
  parts[heddle_choose(sizeof parts / sizeof *parts)]();
}
