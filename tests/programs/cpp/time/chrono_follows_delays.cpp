// expect: ok
// args: --no-other-inputs
// says: this watchdog does not fire
// expect: deadlock
// args: -DDROPS_NOTIFICATION --no-spurious-wakeups
// says: is delayed by 10 ms
// expect: assertion
// args: -DEXPIRES
// says: is delayed by 250 ms
#include "../support.hpp"

#include <heddle/heddle.h>

#include <array>
#include <condition_variable>
#include <future>
#include <iostream>
#include <map>
#include <mutex>
#include <random>
#include <string>

using Clock = std::chrono::steady_clock;

// A waiter may take the one notification, and still report that its time is up.
void passNotificationOn() {
  std::mutex mutex;
  std::condition_variable posted;
  bool done = false;
  together(
      [&] {
        std::unique_lock lock(mutex);
        posted.wait(lock, [&] { return done; });
        posted.notify_one();
      },
      [&] {
        std::unique_lock lock(mutex);
        while (!done) {
          if (posted.wait_for(lock, 10ms) == std::cv_status::no_timeout) continue;
#ifdef DROPS_NOTIFICATION
          return;
#else
          break;
#endif
        }
        posted.notify_one();
      },
      [&] {
        const std::lock_guard lock(mutex);
        done = true;
        posted.notify_one();
      });
}

void awaitFuture() {
  auto answer = std::async(std::launch::async, [] { return 1; });
  assert(answer.wait_for(1min) == std::future_status::ready);
}

void measure() {
  const auto begin = Clock::now();
  std::mt19937 engine(begin.time_since_epoch().count());
  std::map<int, Clock::time_point> ends{{1, begin + 100ms}};
  std::this_thread::sleep_until(ends[1]);
  const std::chrono::duration<double> spent = Clock::now() - begin;
  assert(spent.count() >= 0.1);
  std::cout << spent.count() << std::to_string((Clock::now() - begin) / 1ms) << engine() % 10;
#ifdef EXPIRES
  assert(spent < 350ms);
#endif
}

void spinKeepingLastReading() {
  std::atomic_bool ready = false;
  together([&] { ready = true; },
           [&] {
             auto now = Clock::now();
             const auto end = now + 10s;
             while (!ready && now < end) now = Clock::now();
           });
}

int main() {
  const std::array scenarios{passNotificationOn, awaitFuture, measure, spinKeepingLastReading};
  scenarios[heddle_choose(scenarios.size())]();
}
